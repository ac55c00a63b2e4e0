import pytest

from companion.core.situation import Exchange
from companion.core.text.utterance import read
from companion.core.understanding.emotion import Trend, feel, running_distress
from tests.companion.core.talk import TUESDAY_AFTERNOON


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("I'm so frightened", "fearful"),
        ("I’m not frightened", "neutral"),
        ("I'm not sad, just lonely", "lonely"),
        ("I can't stop crying", "sad"),
        ("I have never been so worried", "anxious"),
        ("I am not happy", "sad"),
        ("I don't feel safe", "fearful"),
        ("No, I'm scared", "fearful"),
        ("I used to be scared of geese", "neutral"),
        ("I'm afraid I don't play chess", "neutral"),
        ("Are you lonely?", "neutral"),
        ("Lunch was lovely but I'm all mixed up", "confused"),
        ("I feel peaceful", "calm"),
    ],
)
def test_the_feeling_is_the_residents_own_and_present(text, emotion):
    assert feel(read(text)).emotion == emotion


def test_asking_the_day_is_not_a_distressed_turn():
    assert feel(read("what day is it")).distress < 0.5 <= feel(read("I'm terrified")).distress


def test_running_distress_weighs_this_turn_against_the_last_five():
    history = [Exchange(TUESDAY_AFTERNOON, "", distress) for distress in (1.0, 0.2, 0.2, 0.2, 0.2, 0.2)]
    assert running_distress(0.8, history) == (0.44, Trend.RISING)
    assert running_distress(0.0, history) == (0.12, Trend.FALLING)
