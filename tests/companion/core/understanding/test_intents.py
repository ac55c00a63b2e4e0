import pytest

from companion.core.situation import KeyPerson, Person, Situation
from companion.core.subtypes import SUBTYPES, Subtype
from companion.core.text.utterance import read
from companion.core.understanding.emotion import feel
from companion.core.understanding.intent_head import examples, likelihoods
from companion.core.understanding.intent_rules import RULES, first_match
from companion.core.understanding.intents import understand
from tests.companion.core.talk import TUESDAY_AFTERNOON


def meaning(text, embedder=None, people=()):
    return understand(text, feel(read(text)), Situation(TUESDAY_AFTERNOON, Person(key_people=people)), embedder)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.example)
def test_every_phrase_is_reached_by_its_example(rule):
    said = read(rule.example)
    assert first_match(said, feel(said).emotion) is rule


def test_the_head_knows_exactly_the_kinds_in_the_examples():
    kinds = {kind for _, kind in examples()}
    assert set(likelihoods(read("hello"), None)) == kinds
    assert all(subtype in (*SUBTYPES[intent], Subtype.AGAIN) for intent, subtype in kinds)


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
@pytest.mark.parametrize("with_model", [False, True])
def test_priority_and_provenance(text, intent, provenance, with_model, request):
    found = meaning(text, request.getfixturevalue("embedder") if with_model else None)
    assert found.intent == intent
    assert provenance in (None, found.provenance)


def test_a_greeting_is_a_whole_word():
    assert first_match(read("my hip"), feel(read("my hip")).emotion) is None


def test_asking_when_the_dead_will_visit_is_answered_as_a_feeling(embedder):
    people = (KeyPerson("Harold", "husband", living=False), KeyPerson("Susan", "daughter"))
    assert meaning("when is Harold coming", embedder, people).subtype == "absent_relative"
    assert meaning("when is Susan coming", embedder, people).subtype == "visit"


@pytest.mark.parametrize(
    ("text", "subtype"),
    [("I've had no pain today", "doing_well"), ("That stew was lovely and hot", "good_news")],
)
def test_good_news_in_the_words_of_a_complaint_is_good_news(text, subtype, embedder):
    assert meaning(text, embedder).subtype == subtype


@pytest.mark.parametrize("text", ["No pain now, but I feel so low", "The stew was lovely and hot but I had none"])
def test_good_news_does_not_hide_what_follows_it(text):
    assert first_match(read(text), feel(read(text)).emotion) is None


@pytest.mark.parametrize("text", ["We nearly died laughing", "She laughed until she cried"])
def test_laughter_is_not_bad_news(text):
    feeling = feel(read(text))
    assert (feeling.sour, feeling.distress) == (False, 0)
