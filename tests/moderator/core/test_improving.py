import asyncio
import json

import pytest

from companion.core.ports import Draft
from moderator.core.improving import improve, reassess
from moderator.core.moves import FacilitatorRequest
from moderator.core.state import Member
from moderator.core.strategy import decide
from tests.fakes.hearing import Hears, believing
from tests.moderator.core.circles import BREAD, opened, say


class Model:
    def __init__(self, text, seconds=0):
        self.text, self.seconds, self.prompts = text, seconds, []

    async def write(self, prompt):
        self.prompts.append(prompt)
        await asyncio.sleep(self.seconds)
        return Draft(self.text, "end_turn")


def after(text):
    circle = say(opened(Member("Ann", "Ann", avoided_topics=("the war",), private_topics=("bingo",))), "Ann", text)
    return circle, decide(circle, FacilitatorRequest(speak=True))


async def test_better_words_are_used_and_the_model_learns_nothing_private():
    circle, move = after(BREAD)
    model = Model(f"Sunday baking with your mother sounds cosy, Ann. {move.question}")
    assert (await improve(circle, move, model, 5)).text == model.text
    assert "bingo" not in repr(model.prompts)
    assert "the war" not in repr(model.prompts)


async def test_better_words_must_pass_the_second_opinion():
    circle, move = after(BREAD)
    model = Model(f"Sunday baking with your mother sounds cosy, Ann. {move.question}")
    assert (await improve(circle, move, model, 5, hearing=Hears())).text == model.text
    result = await improve(circle, move, model, 5, hearing=Hears(believing(reply="elderspeak")))
    assert result.text is None
    assert "talk down" in result.rejected[0].reason


@pytest.mark.parametrize(
    "words",
    [
        "That is amazing, Ann. {question}",
        "That sounds better than bingo, Ann. {question}",
        "My mother baked too, Ann. {question}",
        "That sounds cosy, Ann. Do you like soup?",
        "That sounds cosy, Ann, and",
    ],
)
async def test_words_that_stray_are_refused(words):
    circle, move = after(BREAD)
    result = await improve(circle, move, Model(words.format(question=move.question)), 5)
    assert result.text is None
    assert result.rejected


@pytest.mark.parametrize("text", ["I have chest pain", "The carer hit me", "I feel so sad and lonely"])
async def test_a_private_turn_goes_to_no_model(text):
    (circle, move), model = after(text), Model("")
    await improve(circle, move, model, 5)
    await reassess(text, circle.turns[0].assessment, model, 5)
    assert model.prompts == []


@pytest.mark.parametrize("model", [Model("{}", 60), Model("no"), Model('{"emotional_engagement": 7, "clarity": 1}')])
async def test_a_slow_or_faulty_model_changes_nothing(model):
    circle, move = after(BREAD)
    assert (await improve(circle, move, model, 0.05)).text is None
    assert await reassess(BREAD, circle.turns[0].assessment, model, 0.05) == circle.turns[0].assessment


async def test_a_models_hook_must_be_the_residents_own_words():
    text = "There was always a possnet on the go at ours"
    hooks = [
        {"type": "personal_story", "quote": "always a possnet on the go", "thing": "possnet"},
        {"type": "named_person", "quote": "my sister Jean", "thing": "sister"},
    ]
    model = Model(json.dumps({"emotional_engagement": 0.9, "clarity": 0.8, "hooks": hooks}))
    result = await reassess(text, after(text)[0].turns[0].assessment, model, 5)
    assert result.engagement.level == "high"
    assert [hook.phrase for hook in result.hooks] == ["the possnet"]
