import pytest

from companion.core.situation import KeyPerson, Person, Situation
from companion.core.text.utterance import read
from companion.core.understanding.emotion import feel
from companion.core.understanding.intent_rules import RULES, first_match
from companion.core.understanding.intents import understand
from companion.core.vocabulary import Emotion
from tests.companion.core.talk import TUESDAY_AFTERNOON


def meaning(text, hearing, people=()):
    beliefs = hearing.read(text) if hearing else ()
    return understand(text, beliefs, feel(beliefs), Situation(TUESDAY_AFTERNOON, Person(key_people=people)))


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.example)
def test_every_phrase_is_reached_by_its_example(rule, hearing):
    assert first_match(read(rule.example), feel(hearing.read(rule.example)).emotion) is rule


@pytest.mark.parametrize(
    ("text", "intent", "provenance"),
    [
        ("I'm scared, tell me a story", "calming_story", "pattern_match"),
        ("Hello, I miss my brother", "emotional_validation", "pattern_match"),
        ("I have lost my slippers", "reassurance", "pattern_match"),
        ("I don't need a story", "companionship", "pattern_match"),
        ("I feel terribly lonely tonight", "emotional_validation", "emotion_inferred"),
        ("I'm not happy", "emotional_validation", None),
        ("I had a bad dream", "reassurance", None),
        ("I'm not sad", "companionship", None),
        ("when do we get our supper", "gentle_redirect", "meaning_match"),
        ("🙂🙂", "reassurance", "default"),
    ],
)
def test_priority_and_provenance(text, intent, provenance, hearing):
    found = meaning(text, hearing)
    assert found.intent == intent
    assert provenance in (None, found.provenance)
    if provenance == "pattern_match":
        assert meaning(text, None).intent == intent


def test_a_greeting_is_a_whole_word():
    assert first_match(read("my hip"), Emotion.NEUTRAL) is None


def test_asking_when_the_dead_will_visit_is_answered_as_a_feeling(hearing):
    people = (KeyPerson("Harold", "husband", living=False), KeyPerson("Susan", "daughter"))
    assert meaning("when is Harold coming", hearing, people).subtype == "absent_relative"
    assert meaning("when is Susan coming", hearing, people).subtype == "visit"


@pytest.mark.parametrize(
    ("text", "subtype"),
    [("I've had no pain today", "doing_well"), ("That stew was lovely and hot", "good_news")],
)
def test_good_news_in_the_words_of_a_complaint_is_good_news(text, subtype, hearing):
    assert meaning(text, hearing).subtype == subtype


@pytest.mark.parametrize("text", ["No pain now, but I feel so low", "The stew was lovely and hot but I had none"])
def test_good_news_does_not_hide_what_follows_it(text, hearing):
    assert first_match(read(text), feel(hearing.read(text)).emotion) is None
