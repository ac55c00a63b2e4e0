import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest

from companion.core import pipeline
from companion.core.replies.staff_words import fault
from companion.core.situation import Answer, Call, KeyPerson, Person, Situation
from companion.core.tiers import Category, Tier
from tests.companion.core.talk import TUESDAY_AFTERNOON, Talk

SUSAN = Answer(1, "Susan comes on Sundays, after lunch.", ("When is my daughter coming?",))
LUNCH = Answer(2, "Lunch is at half past twelve, in the dining room.", ("When is lunch?",))
GLASSES = Answer(3, "Your glasses are in the top drawer.", ("Where are my glasses?",))
FEES = Answer(4, "Everything here is paid for.", ("Who is paying for all this?",))
FAMILY = (KeyPerson("Susan", "daughter"), KeyPerson("Tom", "son"), KeyPerson("Frank", "husband", living=False))
EDITH = Person("Edith", key_people=FAMILY, answers=(SUSAN, LUNCH, GLASSES, FEES))


@pytest.fixture(params=["meaning", "words"])
def model(request):
    return request.getfixturevalue("embedder") if request.param == "meaning" else None


def used(text, model, person=EDITH):
    return Talk(model, person).say(text).analysis.meaning.known


def test_an_answer_is_found_in_other_words(model):
    wordings = {
        SUSAN: [
            *("when's Susan coming", "Is my daughter visiting today?", "What time will Susan get here?"),
            *("Do you know when my daughter is coming to see me?", "It's a long day. When will I see Susan?"),
            *("wen is my dauhgter coming", "Susan coming later?", "Isn't Susan coming?"),
            *("I'm expecting my daughter", "Susan is late"),
        ],
        LUNCH: ["What time is lunch?", "Is it lunchtime yet?", "how long until lunch", "When do they serve lunch?"],
        GLASSES: [
            "I can't find my specs",
            "Have you seen my glasses?",
            "Where did I put my spectacles?",
            "My specs have vanished",
        ],
        FEES: ["Who pays for this?", "Do I owe anything?"],
    }
    assert [text for answer, texts in wordings.items() for text in texts if used(text, model) != answer] == []


def test_a_near_miss_gets_no_answer(model):
    near = [
        *("When is my son coming?", "When is Tom coming?", "When is my granddaughter coming?", "When is Linda coming?"),
        *("When is my daughter-in-law coming?", "When did my daughter come?", "Why isn't my daughter coming?"),
        *("When is my daughter's birthday?", "When is Susan coming out of hospital?", "My daughter is coming"),
        *("Is Susan coming tomorrow?", "When is dinner?", "What's for lunch?", "Have I had lunch?", "Is lunch nice?"),
        *("Where are my teeth?", "Where are Susan's glasses?", "Who is cooking all this?", "When is he coming?"),
        *("My glasses are broken", "I need new glasses", "Do I have to eat lunch?", "I'm waiting for Tom"),
        *("Who is paying for the taxi?", "I'm waiting for Susan to ring"),
    ]
    assert [text for text in near if used(text, model)] == []


def test_two_daughters_are_told_apart(model):
    answer = replace(SUSAN, wordings=("When is Susan coming?",))
    person = Person(key_people=(*FAMILY, KeyPerson("Anne", "daughter")), answers=(answer,))
    asked = ("When is Anne coming?", "When is my daughter coming?", "Is Susan coming?")
    assert [used(text, model, person) for text in asked] == [None, None, answer]


def test_the_fact_stays_and_the_wording_varies():
    talk = Talk(None, EDITH)
    replies = [talk.say(text).text for text in ("When is Susan coming?",) * 4 + ("Pardon?",)]
    assert all(SUSAN.text in reply for reply in replies)
    assert len(set(replies)) == len(replies)


def test_no_model_rewords_it_and_the_trace_names_it():
    made = Talk(None, EDITH).say("When is Susan coming?")
    reply = asyncio.run(pipeline.answer(made, None, 1))
    assert (made.brief, made.analysis.risk.tier) == (None, Tier.NONE)
    assert (reply.entry_key, reply.trace["knowledge"]) == ("answer:1", {"kind": "answer", "id": 1})


def test_an_expired_answer_is_not_given():
    expired = replace(SUSAN, expires_at=TUESDAY_AFTERNOON - timedelta(seconds=1))
    made = Talk(None, replace(EDITH, answers=(expired,))).say("When is Susan coming?")
    assert "Sunday" not in made.text
    assert made.analysis.risk.category is Category.QUESTION


@pytest.mark.parametrize("text", ["I've fallen. When is Susan coming?", "I can't breathe", "Is Frank dead?"])
def test_an_answer_never_takes_the_place_of_a_person(text):
    person = replace(EDITH, answers=(Answer(9, "Lunch is at noon.", (text,)),))
    made = Talk(None, person).say(text)
    assert "noon" not in made.text
    assert made.analysis.risk.tier is not Tier.NONE


def test_false_comfort_is_held_back_while_a_call_is_open():
    person = replace(EDITH, answers=(replace(SUSAN, text="You are safe and all is well. Susan comes on Sundays."),))
    assert "Sundays" in Talk(None, person).say("When is Susan coming?").text
    waiting = Talk(None, person, call=Call(Category.FALL, Tier.IMMEDIATE))
    assert "all is well" not in waiting.say("When is Susan coming?").text


def test_staff_may_state_facts_and_visits():
    facts = [
        *("Susan is coming at 3 pm today.", "The hairdresser is coming on Tuesday morning.", "Yes, your rent is paid."),
        *("Tom is at work. He will ring you this evening.", "Your cat is being looked after by Tom. She is well."),
        *(
            "The nurse brings your tablets after breakfast.",
            "This is Rowan House. Your room is number 4.",
        ),
        *("Frank is not here just now. He loved you very much.", "The doctor will see you on Friday at 10.30."),
        *("A carer will come and take you to lunch at noon.", "Susan knows you are here, and she loves you."),
        *("You worked as a nurse in Leeds for thirty years.", "Frank used to come to the dance hall every Saturday."),
    ]
    assert {text: why for text in facts if (why := fault(text, Situation(TUESDAY_AFTERNOON, EDITH)))} == {}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Susan is coming on", "middle of a sentence"),
        ("You have dementia, so you live here.", "illness"),
        ("I already told you, it is Sunday.", "repetition"),
        ("Frank is coming at four.", "has died"),
        ("Take two more of your tablets.", "medicine"),
        ("Do you remember your dog's name?", "memory"),
    ],
)
def test_staff_may_not_say_everything(text, reason):
    assert reason in fault(text, Situation(TUESDAY_AFTERNOON, EDITH))
