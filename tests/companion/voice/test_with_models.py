import numpy as np
import pytest

from companion.models import Alert, Resident, Turn
from companion.voice import availability, speaking
from companion.voice.engines.audio import RATE, decode
from moderator.core.companions import companions_for
from tests.voice_models import spoken, voice_models, wav_of  # noqa: F401

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("voice_models")]

LINE = "Good morning, how lovely to see you all again."


def pitch_of(wav):
    """The median, in hertz, over the loud frames."""
    samples = decode(wav)
    frames = samples[: len(samples) // 640 * 640].reshape(-1, 640)
    loud = frames[frames.std(axis=1) > samples.std()]
    return np.median([RATE / (40 + np.correlate(frame, frame, "full")[679:870].argmax()) for frame in loud])


def test_a_lone_faint_help_raises_an_alert(caller):
    assert caller.call("") == (200, {"listening": True, "speaking": True})
    status, heard = caller.hear(wav_of(decode(spoken("Help!", before=2, after=2)) * 0.03))

    assert (status, heard["stored"], Alert.objects.get().category) == (200, True, "help")


def test_the_end_of_a_long_segment_is_heard(caller):
    roses = spoken("We grew roses by the door, and my mother would cut them on a Sunday morning for the table.")
    ramble = np.concatenate([*[decode(roses)] * 6, decode(spoken("Now I have a terrible pain in my chest."))])
    assert len(ramble) > 32 * RATE

    assert caller.hear(wav_of(ramble))[1]["stored"]
    assert Alert.objects.get().category == "chest"


def test_silence_and_noise_are_not_words_and_bad_audio_is_refused(caller):
    for samples in (np.zeros(0), np.zeros(RATE), np.random.default_rng(0).normal(0, 0.2, 3 * RATE)):
        assert caller.hear(wav_of(samples)) == (200, {"text": "", "stored": False})
    assert [caller.hear(body)[0] for body in (b"", b"not audio", wav_of(np.zeros(61 * RATE)))] == [400, 400, 413]
    assert not Turn.objects.exists()


def test_a_reply_is_intelligible_cached_and_read_without_its_emoji(caller):
    status, wav = caller.say("The roses are lovely today.")

    assert status == 200
    assert "lovely today" in caller.hear(wav)[1]["text"]
    # Piper never says a thing the same way twice.
    assert caller.say("The roses 🌹 are lovely today. 😊") == (200, wav)
    assert not decode(caller.say("🌹")[1]).any()


def test_the_profile_sets_the_speed_and_the_voice(caller):
    Resident.objects.update(speech_speed=1)
    ordinary = caller.say(LINE)[1]
    Resident.objects.update(speech_speed=0.7)
    assert len(caller.say(LINE)[1]) > 1.1 * len(ordinary)
    Resident.objects.update(voice="male")
    assert pitch_of(caller.say(LINE)[1]) < 0.8 * pitch_of(ordinary)


def test_each_speaker_in_a_circle_has_a_model_or_a_pitch_of_their_own(caller):
    speaking._said.clear()
    for name in ("Clara", *(companion.name for companion in companions_for([], 3))):
        assert caller.say("Hello.", name)[0] == 200

    assert len({(model, pitch) for model, _, _, pitch in speaking._said}) == 4


def test_the_cache_is_bounded(caller, monkeypatch):
    monkeypatch.setattr(speaking, "CACHE_BYTES", 100_000)
    caller.say("One fine day. Two fine days. Three fine days. Four fine days.")

    assert 0 < sum(len(sound.pcm) for sound in speaking._said.values()) <= 100_000


def test_a_damaged_model_switches_listening_off_and_staff_can_see_why(caller, settings, tmp_path):
    for name in ("model.bin", "config.json", "tokenizer.json"):
        (tmp_path / name).write_text("damaged")
    settings.CLARA_WHISPER_MODEL = str(tmp_path)

    assert caller.hear(wav_of(np.zeros(RATE)))[0] == 503
    assert caller.call("")[1] == {"listening": False, "speaking": True}
    assert str(tmp_path) in availability.why_not_listening().fix
