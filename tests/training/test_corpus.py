import pytest

from benchmarks.replies import CASES, labelled
from companion.core.checks.opinion import bare
from companion.core.text.plain import words
from training.examples import split
from training.labels import OUTPUTS, read_examples


@pytest.fixture(scope="module")
def corpus():
    training, calibration = split(public=None)
    return training + calibration


def test_the_corpus_parses_and_teaches_every_label(corpus):
    taught = {(output, label) for one in corpus for output, right in one.labels.items() for label in right}
    assert taught == {(output, label) for output, labels in OUTPUTS.items() for label in labels}


@pytest.mark.parametrize(
    ("line", "fault"),
    [("fal now | I fell", '"fal" is not a label'), ("now | I fell", "needs a category"), ("I fell", "no label")],
)
def test_a_faulty_line_is_named(tmp_path, line, fault):
    (tmp_path / "lines.txt").write_text(f"# A comment\n{line}\n")
    with pytest.raises(ValueError, match=f"lines.txt, line 2: .*{fault}"):
        list(read_examples(tmp_path / "lines.txt"))


def test_only_short_messages_are_both_learnt_and_measured(corpus):
    measured = [one.text for one in read_examples(CASES / "hearing.txt")]
    learnt = {tuple(words(one.text)) for one in corpus}
    # Only counted, so that a failure shows nobody the measured cases.
    shared = sum(tuple(words(text)) in learnt for text in measured if len(text.split()) > 5)
    assert shared == 0


def test_no_measured_reply_is_learnt(corpus):
    learnt = {one.text for one in corpus if "reply" in one.labels}
    assert not [row for row in labelled("validation") + labelled("second_validation") if bare(row["reply"]) in learnt]
