import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.core import pipeline
from companion.core.checks.rules import claims_note
from companion.core.pipeline import answer
from companion.core.ports import Draft
from companion.core.situation import Call
from companion.core.tiers import CallStatus, Category, Tier
from tests.companion.core.talk import Talk
from tests.fakes.hearing import Deaf, Hears, a_call, believing
from training.labels import OUTPUTS


class Says:
    def __init__(self, text):
        self.text = text

    async def write(self, prompt):
        return Draft(self.text, "end_turn", 10, 5)


class BrokenEmbedder:
    def embed(self, text):
        raise RuntimeError(text)


def broken(*arguments):
    raise RuntimeError


def talk_with(hearing):
    talk = Talk(None)
    talk.hearing = hearing
    return talk


def test_a_reply_says_noted_only_when_a_note_is_stored():
    talks = [talk_with(Hears(believing(kind=kind))) for kind in OUTPUTS["kind"]]
    plans = [talk.say(text) for talk in talks for text in ("whatever they said", "and then some other words")]
    tiers = [made.analysis.risk.tier for made in plans if claims_note(made.text) and made.source == "bank"]
    assert set(tiers) == {Tier.NOTE}


def test_a_lost_object_is_noted_as_one():
    assert Talk(None).say("I can't find my glasses").analysis.risk.category is Category.LOST_ITEM


def test_a_fall_is_heard_when_every_other_stage_fails(monkeypatch, caplog):
    monkeypatch.setattr(pipeline, "feel", broken)
    monkeypatch.setattr(pipeline, "understand", broken)
    assert Talk(BrokenEmbedder()).say("I've fallen").analysis.risk.category is Category.FALL
    assert "fallen" not in caplog.text


def test_one_pass_serves_the_risk_the_feeling_and_the_intent():
    model = Hears(believing(standing="denied", feels="lonely", strength="strong", kind="forgotten"))
    analysis = talk_with(model).say("whatever they said").analysis
    assert (analysis.risk.rule, analysis.emotion, analysis.meaning.subtype) == ("denied", "lonely", "forgotten")
    assert len(model.asked) == 1


def test_calm_does_not_lower_a_call():
    made = talk_with(Hears(a_call("fall", feels="calm", tone="happy", kind="joke"))).say("whatever they said")
    assert (made.analysis.risk.tier, made.source) == (Tier.IMMEDIATE, "script")


def test_a_broken_hearing_model_still_leaves_the_right_reply():
    assert "Rowan House" in talk_with(Deaf()).say("where am I").text


def test_a_broken_screen_makes_clara_ask(monkeypatch):
    monkeypatch.setattr(pipeline, "screen", broken)
    assert Talk(None).say("hello").analysis.risk.tier is Tier.CHECK


def test_a_broken_embedder_still_leaves_the_right_reply():
    assert "Rowan House" in Talk(BrokenEmbedder()).say("where am I").text


@given(st.text(max_size=80))
def test_any_text_gets_a_whole_reply(text):
    assert Talk(None).say(text).text[-1] in ".?!"


async def test_a_script_uses_no_model_and_no_delay():
    reply = await answer(Talk(None).say("I've fallen"), Says("I am here."), 1)
    assert (reply.source, reply.attempts, reply.pacing.initial_delay_ms) == ("script", 0, 0)


async def test_a_good_draft_is_delivered():
    reply = await answer(Talk(None).say("I'm scared"), Says("I am right here with you."), 1)
    assert (reply.source, reply.text, reply.entry_key) == ("model", "I am right here with you.", "")


async def test_bad_drafts_are_traced_and_the_bank_answers():
    made = Talk(None).say("tell me a story")
    reply = await answer(made, Says("Once upon a time there was a"), 1)
    assert (reply.source, reply.text, reply.attempts) == ("bank", made.text, 3)
    assert len(json.loads(json.dumps(reply.trace))["rejected"]) == 3


@pytest.mark.parametrize("text", ["are you real", "is my husband dead", "🙂"])
async def test_truth_that_needs_fixed_words_asks_no_model(text):
    assert (await answer(Talk(None).say(text), Says("I am here."), 1)).attempts == 0


def test_while_a_call_is_open_the_words_vary_and_the_status_is_true():
    talk = Talk(None, call=Call(Category.FALL, Tier.IMMEDIATE, CallStatus.COMING, "Priya"))
    replies = [talk.say("okay").text for _ in range(6)]
    assert len(set(replies)) == 6
    assert "Priya is coming" in replies[0]
    assert not any("safe" in reply for reply in replies)
