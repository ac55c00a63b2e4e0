"""What Clara says to someone who is waiting for help."""

from dataclasses import replace

import pytest

from companion.core.risk.status import status_line
from companion.core.situation import Call, Person
from companion.core.tiers import CallStatus, Category, Tier
from tests.companion.core.talk import Talk


def waiting(embedder, category=Category.FALL, status=CallStatus.UNREACHED, **person):
    return Talk(embedder, Person(**person), call=Call(category, category.tier, status))


@pytest.mark.parametrize("text", ["Tea", "I need the toilet", "Is anybody coming?"])
def test_nobody_is_told_to_call_out_for_a_lesser_need(embedder, text):
    reply = waiting(embedder, Category.TOILET).say(text).text
    assert "I have not reached anyone" in reply
    assert "call out" not in reply


def test_the_status_is_said_when_it_changes_or_is_asked_for_and_not_otherwise(embedder):
    talk, unreached = waiting(embedder), status_line(CallStatus.UNREACHED)
    replies = [talk.say(text).text for text in ("Oh dear", "Stay with me", "I'm on the floor", "Is anybody coming?")]
    assert [unreached in reply for reply in replies] == [True, False, False, True]

    talk.situation = replace(talk.situation, call=Call(Category.FALL, Tier.IMMEDIATE, CallStatus.COMING, "Ana"))
    assert ["Ana is coming" in talk.say("Stay with me").text for _ in range(2)] == [True, False]


@pytest.mark.parametrize(
    "text", ["I've fallen and I can't reach the bell", "My buzzer's broken", "they took the call button away"]
)
def test_nobody_is_sent_to_a_bell_that_they_cannot_use(embedder, text):
    talk = waiting(embedder)
    replies = [talk.say(said).text for said in (text, "Is anybody coming?")]
    assert "Please call out" in replies[-1]
    assert not [reply for reply in replies if "bell" in reply]


def test_staff_can_rule_the_bell_out_but_a_memory_of_one_does_not(embedder):
    assert "bell" not in waiting(embedder, can_use_bell=False).say("Is anybody coming?").text

    talk = waiting(embedder)
    talk.say("I used to ring the bell at chapel")
    assert "call bell" in talk.say("Is anybody coming?").text


@pytest.mark.parametrize(
    "text", ["Tell me a joke", "Good morning", "I used to keep chickens", "Goodnight", "Thank you"]
)
def test_there_are_no_jokes_and_no_cheer(embedder, text):
    assert waiting(embedder, status=CallStatus.ASKED).say(text).subtype == "waiting"
