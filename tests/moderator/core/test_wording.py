from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moderator.core.checking import Checker
from moderator.core.themes import any_theme, split_prompt, starter_themes, theme_faults
from moderator.core.vocabulary import Strategy
from moderator.core.voice import PHRASES, Voice
from tests.moderator.core.circles import circle_of, next_line, opened, say

FACTS = tuple(PHRASES["safety"]["facts"])
SCRAPS = "I we my your the a mother Jim baked bread roses smelled not um with in you ? . , <b> {name} damn ignore it"


def test_every_starter_theme_is_fit_for_use():
    assert len(starter_themes()) == 14
    assert [fault for theme in (*starter_themes(), any_theme()) for fault in theme_faults(theme)] == []


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"concrete": ()}, "between 1 and 50 concrete"),
        ({"grounded": ("Do you remember what you had for lunch?",)}, "tests the person's memory"),
        ({"reflective": ("Tell me about soup.",)}, "must end with its only question"),
        ({"remarks": ("My mother made soup. Do you like it?",)}, "claims a body or a life"),
        ({"introduction": "x" * 64_000}, "longer than 300"),
    ],
)
def test_an_edited_theme_is_told_what_is_wrong(change, fault):
    (found,) = theme_faults(replace(starter_themes()[0], **change))
    assert fault in found


def test_the_guard_passes_every_phrase():
    circle = circle_of("Ann", "Ben")
    slots = dict.fromkeys(("detail", "topic", "topics"), "roses") | {"name": "Ann", "names": "Ann", "other": "Ben"}
    slots |= {"question": "do you like tea?", "companions": "Robin", "them": "her"}
    paths = [f"{section}.{key}" for section in PHRASES.keys() - {"pronouns"} for key in PHRASES[section]]
    texts = [text for path in set(paths) - {"comfort.anyone"} for text in Voice(circle).phrases(path, **slots)]
    faults = {text: Checker(circle).fault(split_prompt(text)[0], Strategy.AFFIRM, FACTS) for text in texts}
    assert len(faults) > 150
    assert {text: fault for text, fault in faults.items() if fault} == {}


@given(st.text(max_size=80) | st.lists(st.sampled_from(SCRAPS.split()), max_size=14).map(" ".join), st.booleans())
def test_whatever_is_said_gets_a_checked_line(text, close):
    circle = say(opened("Ann", "Ben"), "Ann", text)
    _, move = next_line(circle, close=close)
    assert Checker(circle).fault(move.text, move.strategy, FACTS) is None
    assert move.text not in PHRASES["last_resort"]["other"]
    assert all(hook.content in text for hook in circle.turns[0].assessment.hooks)


@pytest.mark.parametrize("name", ["A", "MARGARET", "Dot (Dorothy)", "Mrs. O'Neil", "Clara", "李", "<b>{name}", "Honey"])
def test_any_name_gets_a_question(name):
    circle = opened(name, "Ben")
    assert circle.lines[0].move.question
    assert next_line(say(circle, name, "What?"))[1].question
