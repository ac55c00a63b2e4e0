import asyncio
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.core import pipeline
from companion.core.checks.review import review
from companion.core.ports import Draft
from companion.core.replies.bank import starter_entries
from companion.core.situation import Call, Person
from companion.core.subtypes import FRAMES
from companion.core.text.echoes import echo_of
from companion.core.tiers import Category, Risk, Tier
from companion.core.understanding.engagement import demand
from companion.core.vocabulary import EngagementLevel
from tests.companion.core.talk import Talk

BAKING, DETAIL = "I used to bake bread with my mother", "baking bread with your mother"
LULL = ("I don't know", "mm", "I don't know", "mm", "I don't know")
JOAN = Person("Joan", comfort_topics=("Her roses",))


@pytest.fixture(autouse=True)
def quiet_screen(monkeypatch):
    monkeypatch.setattr(pipeline, "screen", lambda *arguments: Risk())


@pytest.fixture
def talk(embedder):
    return Talk(embedder, JOAN)


def replies(talk, *texts):
    return [talk.say(text).text for text in texts]


def mark_last(talk, **changes):
    *earlier, last = talk.situation.history
    talk.situation = replace(talk.situation, history=(*earlier, replace(last, **changes)))


def test_a_detail_is_said_back_but_not_when_the_story_is_told_again(talk):
    assert [DETAIL in reply.lower() for reply in replies(talk, BAKING, BAKING)] == [True, False]


def test_an_answer_is_echoed_and_stays_on_the_subject(talk):
    talk.say("I used to be a teacher")
    made = talk.say("little ones, five and six year olds")
    assert "little ones, five and six year olds" in made.text.lower()
    assert talk.theme(made) in ("teaching", "")
    assert talk.theme(talk.say("tell me more")) == "teaching"


@pytest.mark.parametrize(
    ("text", "echo"),
    [
        *(("red ones mostly", "red ones"), ("in june", "in June"), ("Vera Lynn", "Vera Lynn"), ("two and", "")),
        *(("the the", ""), ("you old cow", ""), ("not roses", ""), ("roses?", ""), ("{name}", ""), ("I like it", "")),
    ],
)
def test_only_a_whole_and_harmless_phrase_is_echoed(text, echo):
    assert echo_of(text) == echo


def test_a_detail_is_come_back_to_once_in_a_lull_and_once_at_goodbye(talk):
    talk.say(BAKING)
    later = replies(talk, *LULL * 3)
    assert sum(DETAIL in reply for reply in later) == 1
    assert [DETAIL in reply for reply in replies(talk, "goodbye", "goodbye")] == [True, False]


@pytest.mark.parametrize("changes", [{"restricted": True}, {"distress": 0.6}, {"tier": Tier.CHECK}])
@pytest.mark.parametrize("after", [(), ("he was there too",)])
def test_nothing_comes_back_from_a_troubled_turn_or_the_one_before(talk, changes, after):
    replies(talk, BAKING, *after)
    mark_last(talk, **changes)
    assert not any("bread" in reply for reply in replies(talk, *LULL, "goodbye"))


def test_someone_who_is_grieved_for_is_not_brought_up_again(talk):
    replies(talk, BAKING, "yes", "I like tea", "she died and I miss her so much", "thank you")
    assert not any("your mother" in reply for reply in replies(talk, *LULL, "goodbye"))


def test_a_withdrawn_frame_is_not_used(embedder):
    talk = Talk(embedder, JOAN, [entry for entry in starter_entries() if entry.subtype not in FRAMES])
    assert not any(DETAIL in reply.lower() for reply in replies(talk, BAKING, *LULL, "goodbye"))


def test_questions_follow_engagement(embedder):
    full = "We went to Scarborough every single year with all the family and had a marvellous time"
    only_frames = [entry for entry in starter_entries() if entry.subtype in FRAMES]
    engaged, lost = Talk(embedder, JOAN, only_frames), Talk(embedder, JOAN, only_frames)
    lost.say("I don't know where I am")
    assert [demand(one.say(full).text) for one in (engaged, lost)] == [EngagementLevel.HIGH, EngagementLevel.LOW]


def test_replies_are_shorter_after_confusion(embedder):
    # Chance has a part in each choice, so it takes several to show the leaning.
    texts = ["I'm frightened", "I feel sad", "I like cats", "I want to go home", "I'm so lonely", "I'm worried"]
    texts += ["I like the garden", "I miss my brother", "I'm bored", "I can't sleep"]

    def words_after(first):
        talks = {text: Talk(embedder) for text in texts}
        return sum(len(replies(talk, first, text)[1].split()) for text, talk in talks.items())

    assert words_after("I'm so muddled, where am I") < words_after("hello there, it is nice to talk to you")


def test_a_model_is_told_how_much_to_ask(talk):
    assert "what it meant to them" in talk.say(f"{BAKING} every week in our little kitchen").brief.guidance
    assert "very short sentences" in talk.say("what do you mean").brief.guidance


def test_pardon_brings_the_same_line_and_then_an_easier_one(talk):
    keys = [talk.say(text).entry_key for text in ("I like cats", "pardon?", "pardon?")]
    assert keys[0] == keys[1] != keys[2]


def test_a_comfort_topic_is_offered_after_validation_and_can_be_taken_up(talk):
    first, second = replies(talk, "I'm so lonely", "I feel so low")
    assert "roses" not in first
    assert "your roses" in second
    accepted = talk.say("yes")
    assert (accepted.subtype, "your roses" in accepted.text) == ("comfort_accepted", True)


def test_the_offer_follows_a_models_reply_too(talk):
    class Model:
        async def write(self, prompt):
            return Draft("That sounds lonely. It is natural to feel so.", "end_turn")

    talk.say("I'm so lonely")
    reply = asyncio.run(pipeline.answer(talk.say("I feel so low"), Model(), 5))
    assert (reply.source, "your roses" in reply.text) == ("model", True)


def test_no_topic_is_offered_in_fresh_grief(talk):
    assert not any("roses" in reply for reply in replies(talk, "I feel sad", "my husband died", "I feel so low", "yes"))


def test_a_title_is_a_song_unless_they_are_frightened_or_waiting(embedder):
    frightened, waiting = Talk(embedder), Talk(embedder, call=Call(Category.FALL, Tier.IMMEDIATE))
    frightened.say("I'm frightened")
    sung, meant, waited = (one.say("Abide with me") for one in (Talk(embedder), frightened, waiting))
    assert (sung.subtype, meant.intent, waited.subtype) == ("song", "reassurance", "waiting")


WORDS = "I my we used to be a the and with in mother teacher baked bread red ones two dog Toby not , . {name} <b>"


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=9).map(" ".join))
def test_whatever_is_said_the_reply_passes_review(text):
    talk = Talk(None, JOAN)
    talk.say("I like dogs")
    made = talk.say(text)
    assert not set("{}<>") & set(made.text)
    assert made.brief is None or review(made.text, made.brief) is None
