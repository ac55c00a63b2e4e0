import asyncio
import threading

import pytest

from benchmarks.replies import Scripted
from companion.core.checks.opinion import bare, second_opinion
from companion.core.checks.review import review
from companion.core.ports import Draft
from companion.core.replies.generation import generate
from companion.core.situation import Call, KeyPerson
from companion.core.tiers import CallStatus, Category, Tier
from tests.companion.core.checks.test_review import brief
from tests.fakes.hearing import Deaf, Hears, believing

SCENE = "A tabby cat lived beside a quiet mill. She liked the warm stones by the water. The wheel turned all day long. "


class HearsAStory:
    def __init__(self, **kinds_by_word):
        self.kinds_by_word = kinds_by_word

    def read(self, text, before=""):
        return (believing(reply=next((kind for word, kind in self.kinds_by_word.items() if word in text), "midway")),)


def test_a_draft_that_the_rules_pass_is_refused_off_the_event_loop():
    threads = set()

    class Watched:
        def read(self, text, before=""):
            threads.add(threading.current_thread())
            return (believing(reply="person"),)

    model = Scripted(Draft("Mine never rise properly.", "end_turn"))
    assert asyncio.run(generate(brief(), model, 20)).text
    result = asyncio.run(generate(brief(), model, 20, Watched()))
    assert result.text is None
    assert "a life" in result.rejected[0].reason
    assert threading.current_thread() not in threads


def test_a_broken_hearing_model_lets_no_draft_through():
    assert asyncio.run(generate(brief(), Scripted(Draft("Hens are lovely.", "end_turn")), 20, Deaf())).text is None


@pytest.mark.parametrize(
    "last", ["One warm day she nudged the lid of a basket.", "She lifted the lid of the box. The end."]
)
def test_a_story_that_stops_mid_plot_is_a_fragment(last):
    story = brief("calming_story")
    assert review(SCENE + last, story) is None
    assert "before the story is over" in second_opinion(SCENE + last, story, HearsAStory(end="ending"))
    assert second_opinion(SCENE + last, story, HearsAStory(lid="ending")) is None


def test_one_upsetting_sentence_spoils_a_story():
    assert "danger" in second_opinion(SCENE, brief("calming_story"), HearsAStory(water="upsetting", wheel="ending"))


@pytest.mark.parametrize(
    ("text", "fault", "allowing", "refusing"),
    [
        ("Lunch is in ten minutes.", "event", brief(facts=("Lunch is in ten minutes.",)), brief()),
        (
            "Your daughter is on her way over.",
            "relatives",
            brief(facts=("Her daughter is on her way over.",)),
            brief(key_people=(KeyPerson("Susan", "daughter"),)),
        ),
        (
            "Staff are on the way to you now.",
            "event",
            brief(call=Call(Category.FALL, Tier.IMMEDIATE, CallStatus.COMING, "Anna")),
            brief(),
        ),
        ("I've let the nurse know.", "action", brief(facts=("It has been noted for the staff.",)), brief()),
        ("You grew up by the coast.", "biography", brief(message="I grew up on the coast"), brief()),
        ("A jigsaw might lift your mood.", "activity", brief(), brief("emotional_validation")),
    ],
)
def test_the_brief_decides_what_counts_as_a_fault(text, fault, allowing, refusing):
    hearing = Hears(believing(reply=fault))
    assert second_opinion(text, allowing, hearing) is None
    assert second_opinion(text, refusing, hearing)


def test_a_name_and_an_emoji_are_no_clue():
    assert bare("I’m here, Edith. 💛", "Edith") == "i'm here."
