import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.voice.engines.text import SETTING, spoken_sentences, without_phantoms


@pytest.mark.parametrize(
    "phantom", ["", " . . .", "you", "You you you", "[BLANK_AUDIO]", "(door creaks) ♪", "Thanks for watching!", SETTING]
)
def test_what_whisper_writes_over_noise_is_not_speech(phantom):
    assert without_phantoms(phantom) == ""


@pytest.mark.parametrize("words", ["Help", "No.", "Thank you.", "Are you there?", "I was watching the birds."])
def test_short_real_speech_is_kept(words):
    assert without_phantoms(f" {words}") == words


def test_a_lone_word_like_help_is_taken_for_it():
    assert without_phantoms("Health! Health!") == "Help."
    assert without_phantoms("Good health!") == "Good health!"


def test_a_call_survives_a_loop_and_a_credit():
    assert without_phantoms("Help! " * 70 + "Subtitles by the Amara community") == "Help! Help! Help!"


@pytest.mark.parametrize("emoji", ["🌹", "❤️", "👍🏽", "👩‍👩‍👧", "🇬🇧", "☺", "‼️", ":)", "\U0001faff"])
def test_emoji_are_not_read(emoji):
    assert spoken_sentences(f"Good morning {emoji} Siân. {emoji}") == ["Good morning Siân."]


def test_text_cannot_pass_for_phonemes_or_mark_up():
    assert spoken_sentences("It is **20°** [[outside]] today") == ["It is 20° outside today"]


@given(st.text())
def test_every_spoken_sentence_has_something_to_say(text):
    assert all(any(map(str.isalnum, sentence)) and sentence.isprintable() for sentence in spoken_sentences(text))
