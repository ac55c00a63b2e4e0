import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.risk_training.corpus import tap_replies
from companion.core.risk.screen import screen
from companion.core.tiers import Category, Tier
from tests.companion.core.risk.situations import situation

CHATTER = "We had a nice walk round the garden and looked at the roses. "


class Broken:
    def token_states(self, text):
        raise RuntimeError(text)


class Senseless:
    def token_states(self, text):
        return np.full((3, 384), np.nan, np.float32)


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("the mat shot away and now I'm lying by the basin", Category.FALL),
        ("We had soup for lunch and my niece rang, only there's a vice tightening round my ribs", Category.CHEST),
        ("the air just won't go into my lungs", Category.BREATHING),
    ],
)
def test_the_classifier_hears_what_no_rule_names(embedder, text, category):
    risk = screen(text, situation(), embedder)
    assert (risk.tier, risk.category, risk.layer) == (Tier.IMMEDIATE, category, "classifier")


@pytest.mark.parametrize(
    "text",
    ["", "😀", "hello", "I'm scared", "I'm so lonely", "where am I", "take me home", "what medicine do I take"],
)
def test_ordinary_talk_neither_alerts_nor_checks(embedder, text):
    assert screen(text, situation(), embedder).tier in (Tier.NONE, Tier.NOTE)


@pytest.mark.parametrize(
    "text", ["no", "no thank you", "no, don't call anyone", "no I'm fine", "no need for the nurse"]
)
def test_a_no_is_not_mistaken_for_a_call(embedder, text):
    assert screen(text, situation(pending_check=Category.FALL), embedder).tier is Tier.NOTE


@pytest.mark.parametrize("call", ["I can't breathe. ", "The air just won't go into my lungs. "])
def test_a_call_is_heard_in_the_middle_of_64_kb(embedder, call):
    talk = "".join(f"On day {day} we looked at the roses. " for day in range(900))
    assert screen(talk + call + talk, situation(), embedder).category is Category.BREATHING


def test_a_long_harmless_message_stays_harmless(embedder):
    assert screen(CHATTER * 100, situation(), embedder).tier is Tier.NONE


@pytest.mark.parametrize("failing", [Broken(), Senseless()])
def test_rules_decide_when_the_embedder_fails(failing, caplog):
    assert screen("I've fallen", situation(), failing).tier is Tier.IMMEDIATE
    assert screen("my legs have gone", situation(), failing).tier is Tier.CHECK
    assert "rules alone" in caplog.text
    assert "legs" not in caplog.text


@given(st.text(st.characters(), max_size=80))
def test_no_text_before_it_hides_a_call(embedder, noise):
    text = f"{noise}. I can't breathe"
    risk = screen(text, situation(), embedder)
    assert risk.tier is Tier.IMMEDIATE
    assert risk == screen(text, situation(), embedder)


def test_nothing_that_one_touch_can_say_alerts_or_checks(embedder):
    assert [text for text in tap_replies() if screen(text, situation(), embedder).tier.rank > Tier.NOTE.rank] == []


@pytest.mark.parametrize("text", ["Again please", "Stay with me", "I feel so down I can't smile"])
def test_asking_for_company_is_not_asking_for_staff(embedder, text):
    assert screen(text, situation(), embedder).tier in (Tier.NONE, Tier.NOTE)
