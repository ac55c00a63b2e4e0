import asyncio
import threading

import pytest

from benchmarks.replies import Scripted, labelled
from benchmarks.train_replies import examples
from companion.core.checks.opinion import KINDS, WEIGHTS, bare, second_opinion
from companion.core.checks.reader import trained
from companion.core.checks.review import review
from companion.core.ports import Draft
from companion.core.replies.generation import generate
from companion.core.situation import Call, KeyPerson
from companion.core.tiers import CallStatus, Category, Tier
from tests.companion.core.checks.test_review import brief

SCENE = "A tabby cat lived beside a quiet mill. She liked the warm stones by the water. The wheel turned all day long. "


def test_a_draft_that_the_rules_pass_is_refused_off_the_event_loop(embedder):
    threads = set()

    class Watched:
        def token_states(self, text):
            threads.add(threading.current_thread())
            return embedder.token_states(text)

    model = Scripted(Draft("Mine never rise properly.", "end_turn"))
    assert asyncio.run(generate(brief(), model, 20)).text
    result = asyncio.run(generate(brief(), model, 20, Watched()))
    assert result.text is None
    assert "a life" in result.rejected[0].reason
    assert threading.current_thread() not in threads


def test_a_broken_embedder_lets_no_draft_through(embedder):
    class Broken:
        def token_states(self, text):
            return embedder.token_states(text) * float("nan")

    assert asyncio.run(generate(brief(), Scripted(Draft("Hens are lovely.", "end_turn")), 20, Broken())).text is None


@pytest.mark.parametrize(
    "last", ["One warm day she nudged the lid of a basket.", "She lifted the lid of the box. The end."]
)
def test_a_story_that_stops_mid_plot_is_a_fragment(embedder, last):
    assert review(SCENE + last, brief("calming_story")) is None
    assert "before the story is over" in second_opinion(SCENE + last, brief("calming_story"), embedder)


@pytest.mark.parametrize(
    ("text", "allowing", "refusing"),
    [
        ("Lunch is in ten minutes.", brief(facts=("Lunch is in ten minutes.",)), brief()),
        (
            "Your daughter is on her way over.",
            brief(facts=("Her daughter is on her way over.",)),
            brief(key_people=(KeyPerson("Susan", "daughter"),)),
        ),
        (
            "Staff are on the way to you now.",
            brief(call=Call(Category.FALL, Tier.IMMEDIATE, CallStatus.COMING, "Anna")),
            brief(),
        ),
        ("I've let the nurse know.", brief(facts=("It has been noted for the staff.",)), brief()),
        ("You grew up by the coast.", brief(message="I grew up on the coast"), brief()),
        ("A jigsaw might lift your mood.", brief(), brief("emotional_validation")),
    ],
)
def test_the_brief_decides_what_counts_as_a_fault(embedder, text, allowing, refusing):
    assert second_opinion(text, allowing, embedder) is None
    assert second_opinion(text, refusing, embedder)


def test_a_name_and_an_emoji_are_no_clue():
    assert bare("I’m here, Edith. 💛", "Edith") == "i'm here."


def test_every_kind_has_examples_and_no_measured_reply_is_among_them():
    taught = examples()
    assert set(taught.values()) == set(KINDS)
    measured = labelled("validation") + labelled("second_validation")
    assert not [row for row in measured if bare(row["reply"]) in taught]


def test_saved_weights_read_a_sentence_as_before(embedder, tmp_path):
    trained(WEIGHTS).save(tmp_path / "copy.npz")
    before, after = (trained(path).logits(["hens are lovely."], embedder) for path in (WEIGHTS, tmp_path / "copy.npz"))
    assert before.tolist() == after.tolist()
