import pytest

from companion.core.text import utterance, wording
from companion.core.text.utterance import literally, phrase

LISTS = {"drink": ["tea", "<cold>"], "cold": "milk|\nwater"}


@pytest.mark.parametrize(
    ("written", "found_in", "not_found_in"),
    [
        ("tea", "more tea", "teapot"),
        ("can", "i can", "i can't"),
        ("some <drink>", "some water", "water"),
        ("walk*", "walking", "sidewalk"),
        ("take ~ pill", "take one of the white pill", "take this , the pill"),
        ("take ~ pill", "take pill", "take a b c d e pill"),
        ("take ~~ pill", "take this , the pill", "take this # the pill"),
        (literally("a <b> ~ (cd*"), "a <b> ~ (cd*", "a b cde"),
    ],
)
def test_the_notation(written, found_in, not_found_in):
    pattern = phrase(written, lists=LISTS)
    assert pattern.search(found_in)
    assert not pattern.search(not_found_in)


def test_no_phrases_match_nothing():
    assert not phrase().search(" ")


@pytest.mark.parametrize(("short", "full"), [("she'll", "she will"), ("mustn't", "must not"), ("shan't", "shall not")])
def test_a_message_and_a_reply_spell_a_contraction_out_alike(short, full):
    assert utterance.read(short).plain == " ".join(wording.read(short).words) == full


@pytest.mark.parametrize("forms", ["farms farming farmer", "swim swimming swimmers", "drive driving driver"])
def test_a_topic_and_the_person_who_does_it_share_a_stem(forms):
    assert len(wording.stems(forms)) == 1
