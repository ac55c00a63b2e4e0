import pytest

from companion.core.risk.context import DISTRESSED
from companion.core.situation import Exchange
from companion.core.understanding.emotion import Trend, feel, running_distress
from tests.companion.core.talk import TUESDAY_AFTERNOON
from tests.fakes.hearing import believing


@pytest.mark.parametrize(
    ("feels", "emotion"),
    [({"fearful": 0.35, "anxious": 0.25}, "fearful"), ({"sad": 0.4, "calm": 0.35}, "calm"), ({}, "neutral")],
)
def test_troubled_feelings_are_weighed_together(feels, emotion):
    feeling = feel([believing(feels=feels, strength="strong")])
    assert (feeling.emotion, feeling.distress > 0) == (emotion, emotion == "fearful")


@pytest.mark.parametrize(("belief", "emotion"), [(0.6, "neutral"), (0.8, "confused")])
def test_a_mild_feeling_counts_only_when_it_is_sure(belief, emotion):
    assert feel([believing(feels={"confused": belief})]).emotion == emotion


@pytest.mark.parametrize("emotion", ["fearful", "anxious", "lonely", "sad", "confused"])
def test_only_a_strong_feeling_is_a_distressed_turn(emotion):
    mild, strong = (feel([believing(feels=emotion, strength=strength)]) for strength in ("mild", "strong"))
    assert 0 < mild.distress < DISTRESSED <= strong.distress


def test_a_long_message_has_the_feeling_on_which_it_ends():
    assert feel([believing(feels="sad"), believing(feels="calm")]).emotion == "calm"


def test_without_the_model_no_feeling_is_guessed():
    assert (feel(()).emotion, feel(()).distress) == ("neutral", 0)


def test_running_distress_weighs_this_turn_against_the_last_five():
    history = [Exchange(TUESDAY_AFTERNOON, "", distress) for distress in (1.0, 0.2, 0.2, 0.2, 0.2, 0.2)]
    assert running_distress(0.8, history) == (0.44, Trend.RISING)
    assert running_distress(0.0, history) == (0.12, Trend.FALLING)
