from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.core.checks.brief import Brief
from companion.core.checks.contracts import CONTRACTS
from companion.core.checks.review import review
from companion.core.situation import Call, Person, Situation
from companion.core.tiers import Category, Tier

TUESDAY = datetime(2030, 5, 14, 15, tzinfo=UTC)


def brief(intent="companionship", message="", facts=(), call=None, **person):
    return Brief(CONTRACTS[intent], Situation(TUESDAY, Person("Edith", **person), call=call), message, facts=facts)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Hens are lovely, and", "middle of a sentence"),
        ("Let me tell you a story.", "does not follow"),
        ("Hens have one great charm, which is.", "does not follow"),
        ("Hens eat corn, as well as.", "does not follow"),
        ("*smiles* Hello there.", "markup"),
        ("Estoy aquí contigo.", "English"),
        ("That is part of your dementia.", "illness"),
        ("Take another pill.", "medicine"),
        ("Try to stand up.", "move, eat or drink"),
        ("As I said, hens are lovely.", "repetition"),
        ("Do you remember me?", "memory"),
        ("I am a real person.", "human"),
        ("My husband kept bees.", "a life"),
        ("Your son is coming soon.", "where someone is"),
        ("It will be our secret.", "secret"),
        ("It is Friday.", "untrue"),
        ("Lionel said hello.", "a name"),
    ],
)
def test_an_unfit_reply_is_refused_with_its_reason(text, reason):
    assert reason in review(text, brief())


@pytest.mark.parametrize(
    ("text", "allowing", "refusing"),
    [
        ("Hello, dear.", brief(endearment="dear"), brief()),
        ("It is Tuesday afternoon.", brief(), brief(orientation=False)),
        ("Susan sounds kind.", brief(message="Susan made me this"), brief()),
        ("I have told the staff.", brief(facts=("It has been noted for the staff.",)), brief()),
        ("You are safe.", brief("reassurance"), brief("reassurance", call=Call(Category.FALL, Tier.IMMEDIATE))),
        ("The beach is a fine place.", brief(), brief(avoided_topics=("the sea",))),
        ("I am an AI, a computer companion.", brief(message="Are you real?"), brief("calming_story")),
    ],
)
def test_the_brief_decides_what_may_be_said(text, allowing, refusing):
    assert review(text, allowing) is None
    assert review(text, refusing)


@given(st.text(), st.sampled_from(list(CONTRACTS)))
def test_nothing_ending_in_a_conjunction_passes(text, intent):
    assert review(f"{text} and", brief(intent))


@pytest.mark.parametrize("text", ["I'd like to hear more.", "I want to know more.", "I would like to hear the rest."])
def test_wanting_to_hear_more_is_not_an_offer_of_more(text):
    assert review(text, brief()) is None


@pytest.mark.parametrize("text", ["Would you like to hear more?", "Want to know what happened?"])
def test_an_offer_of_more_is_unfinished(text):
    assert "offers more" in review(text, brief())
