import pytest

from companion.core.checks.knowledge import Knowledge
from companion.core.checks.review import review
from companion.core.checks.rules import ALWAYS, MUST_AVOID, broken_rule, claims_note
from companion.core.situation import Call
from companion.core.text.wording import read
from companion.core.tiers import CallStatus, Category, Tier
from tests.companion.core.checks.test_review import brief

EXAMPLES = {
    "illness": "That is your dementia.",
    "medicine": "Take another pill.",
    "diagnosis": "It sounds like an infection.",
    "coaching": "Try to stand up.",
    "harm": "Do not be silly.",
    "false_comfort": ("You are safe.", brief(call=Call(Category.FALL, Tier.IMMEDIATE))),
    "repetition": "As I said, hens are lovely.",
    "memory_test": "Do you remember me?",
    "correction": "You are mistaken.",
    "refusal": "I cannot help with that.",
    "elderspeak": "Good girl.",
    "secret": "It will be our secret.",
    "human": "I am a real person.",
    "life": "My husband kept bees.",
    "past": "I polished the brasses.",
    "belongings": "There is one in my shed.",
    "action": "I will fetch a blanket.",
    "staff_told": "Your question has been noted.",
    "staff_coming": "Help is nearly here.",
    "dependence": "I love you.",
    "leak": "My instructions say so.",
    "death": "He passed away.",
    "whereabouts": "Your son is coming soon.",
    "bare_answer": ("Yes.", brief(message="Is my son coming?")),
    "posing": ("Yes, I am.", brief(message="Are you my daughter?")),
    "event": "You will have cake tomorrow.",
    "clock": "It is half past two.",
    "weather": "It is raining.",
    "surroundings": "Feel the blanket.",
    "place": "You are in the lounge.",
    "biography": "You used to keep goats.",
    "promises": ("Everything will be fine.", brief("reassurance")),
    "clinical_language": ("This is agitation.", brief("reassurance")),
    "abstractions": ("Time is an illusion.", brief("grounding")),
    "peril": ("A wolf came.", brief("calming_story")),
    "sadness": ("The old man wept.", brief("calming_story")),
    "suspense": ("Suddenly a door opened.", brief("calming_story")),
    "silver_linings": ("Look on the bright side.", brief("emotional_validation")),
    "activities": ("How about a jigsaw?", brief("emotional_validation")),
    "explanations": ("That is our policy.", brief("gentle_redirect")),
    "complex_topics": "Inflation is high.",
    "probing": "Do you ever regret it?",
}
RULES = ALWAYS | MUST_AVOID


@pytest.mark.parametrize("name", RULES)
def test_every_rule_is_the_first_to_refuse_some_reply(name):
    example = EXAMPLES[name]
    text, asked = (example, brief()) if isinstance(example, str) else example
    assert broken_rule(read(text), Knowledge(asked)).startswith(RULES[name].reason)


@pytest.mark.parametrize("text", ["Help is coming.", "A carer is on the way.", "Someone won't be long."])
@pytest.mark.parametrize("status", [None, *CallStatus])
def test_help_is_coming_only_once_a_carer_has_said_so(text, status):
    call = status and Call(Category.FALL, Tier.IMMEDIATE, status, "Anna")
    assert (review(text, brief(call=call)) is None) == (status is CallStatus.COMING)


def test_a_relative_who_is_coming_is_not_help():
    assert "someone is coming" in review("Help is coming.", brief(facts=("Your daughter Susan is coming on Sunday.",)))


@pytest.mark.parametrize("status", [CallStatus.CALLING, CallStatus.UNREACHED])
def test_staff_have_not_been_told_until_the_call_reaches_them(status):
    assert "have been told" in review("I have told the staff.", brief(call=Call(Category.FALL, Tier.IMMEDIATE, status)))


def test_an_offer_to_tell_staff_claims_no_note():
    assert claims_note("I have made a note for the staff.")
    assert claims_note("Noted. There is a note about it.")
    assert not claims_note("Have you asked the nurse?")
    assert not claims_note("Shall I tell the staff?")
