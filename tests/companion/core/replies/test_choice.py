import pytest

from companion.core import pipeline
from companion.core.entry import Entry
from companion.core.replies.bank import fault, last_resorts, starter_entries
from companion.core.situation import Person
from companion.core.tiers import Risk
from companion.core.understanding.subjects import starter_subjects, stored_cues
from companion.core.vocabulary import Intent
from tests.companion.core.talk import Talk


@pytest.fixture(autouse=True)
def quiet_screen(monkeypatch):
    """These tests are about the choice. The screen has its own."""
    monkeypatch.setattr(pipeline, "screen", lambda *arguments: Risk())


def test_every_starter_entry_and_last_resort_keeps_its_contract():
    assert {entry.key: fault(entry) for entry in (*starter_entries(), *last_resorts()) if fault(entry)} == {}


@pytest.mark.parametrize(
    ("subtype", "text", "reason"),
    [
        ("fear", "I am here, {nickname}.", "not a placeholder"),
        ("fear", "I am here with {name}.", "name is not known"),
        ("fear", "I am here, and it is noted for the staff.", "no note is made"),
        ("fear", "I am here, and I like {detail}.", "known only under"),
        ("greeting", "I am here.", "not a subtype"),
    ],
)
def test_a_curators_mistake_is_named(subtype, text, reason):
    assert reason in fault(Entry("new", Intent.REASSURANCE, subtype, text))


@pytest.mark.parametrize(
    ("text", "theme"), [("I used to keep chickens", "hens"), ("Tell me a story about the sea", "sea")]
)
def test_the_subject_is_found_with_or_without_the_model(embedder, text, theme):
    for talk in (Talk(embedder), Talk(None)):
        assert talk.theme(talk.say(text)) == theme


def test_a_curators_new_theme_is_found_by_meaning(embedder):
    bees = Entry(
        "bees", Intent.COMPANIONSHIP, "small_talk", "A hive hums all summer, and the honey is the reward.", "beekeeping"
    )
    assert (
        Talk(embedder, entries=(*starter_entries(), bees)).say("I am fond of bees and their hives").entry_key == "bees"
    )


def test_short_follow_ups_stay_on_the_subject(embedder):
    talk = Talk(embedder)
    themes = [talk.theme(talk.say(text)) for text in ("I used to keep chickens", "brown ones", "a dozen", "yes")]
    assert set(themes) == {"hens", ""}
    assert themes.count("hens") > 1


def test_every_cue_is_stored_as_the_model_would_embed_it(embedder):
    cues = {cue for subject in starter_subjects().values() for cue in (subject.name, *subject.cues)}
    assert cues == set(stored_cues()), "Run python -m training.subject_cues"
    assert all(stored_cues()[cue] @ embedder.embed(cue) > 0.98 for cue in sorted(cues)[::40])


@pytest.mark.parametrize("text", ["I'm lonely", "tell me a story", "I want to go home", "hello"])
def test_no_entry_comes_round_within_ten_turns(embedder, text):
    talk = Talk(embedder)
    assert len({talk.say(text).entry_key for _ in range(11)}) == 11


def test_a_repeated_question_gets_the_same_fact_in_other_words(embedder):
    talk = Talk(embedder)
    replies = [talk.say(text) for text in ("what day is it", "what day is it today?", "What day is it")]
    assert all("Tuesday" in reply.text for reply in replies)
    assert len({reply.text for reply in replies}) == 3
    assert [reply.repeats for reply in replies] == [0, 1, 2]


def test_orientation_can_be_switched_off():
    talk = Talk(None, Person(orientation=False))
    assert "Tuesday" not in talk.say("what day is it").text
    assert "Rowan" not in talk.say("where am I").text


@pytest.mark.parametrize("topic", ["the sea", "the ocean", "beaches"])
def test_an_avoided_topic_is_not_chosen_even_when_asked_for(embedder, topic):
    talk = Talk(embedder, Person(avoided_topics=(topic,)))
    story = talk.say("tell me a story about the sea")
    assert story.intent == "calming_story"
    assert talk.theme(story) != "sea"


def test_a_story_is_retold_whole_after_thanks(embedder):
    talk = Talk(embedder)
    story = talk.say("tell me a story").text
    talk.say("thank you")
    again = talk.say("again please")
    assert (again.text, again.brief) == (story, None)


def test_yes_accepts_an_offered_story():
    offer = Entry("offer", Intent.COMPANIONSHIP, "bored", "Time can drag. Would you like a short story?")
    talk = Talk(None, entries=(offer,))
    talk.say("I'm bored")
    assert talk.say("yes please").intent == "calming_story"


def test_boredom_brings_a_comfort_topic():
    assert "sweet peas" in Talk(None, Person(comfort_topics=("sweet peas",))).say("I'm bored").text


@pytest.mark.parametrize("text", ["the garden looks horrible", "I hated the seaside as a child"])
def test_a_sour_remark_gets_no_cheery_small_talk(embedder, text):
    made = Talk(embedder).say(text)
    assert made.intent == "emotional_validation" or made.subtype in ("complaint", "dislike", "hard_times")


def test_an_empty_bank_is_still_honest_about_being_a_computer():
    assert "not a person" in Talk(None, entries=()).say("are you real?").text


@pytest.mark.parametrize("person", [Person(), Person(endearment="dear")])
def test_a_name_that_is_not_known_is_not_told(person):
    assert "name is" not in Talk(None, person).say("who am I").text


def test_a_known_name_is_told_every_time():
    talk = Talk(None, Person(preferred_name="Edith"))
    assert all("Your name is Edith" in talk.say("who am I").text for _ in range(6))
