import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.voice.engines.audio import RATE, TooLong, Undecodable, as_wav, decode
from tests.voice_models import wav_of

av = pytest.importorskip("av")

TONE = np.sin(np.arange(RATE) / 8) / 2


def encoded(container, codec, seconds):
    buffer = io.BytesIO()
    with av.open(buffer, "w", format=container) as file:
        stream = file.add_stream(codec, rate=48000, layout="stereo")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 96000 * seconds), np.int16), format="s16", layout="stereo")
        frame.sample_rate = 48000
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return buffer.getvalue()


def test_a_wav_comes_back_as_it_was():
    assert decode(wav_of(TONE)) == pytest.approx(TONE, abs=1e-3)


@pytest.mark.parametrize(("container", "codec"), [("webm", "libopus"), ("ogg", "libopus"), ("mp4", "aac")])
def test_what_browsers_record_is_resampled(container, codec):
    assert len(decode(encoded(container, codec, 1))) == pytest.approx(RATE, rel=0.05)


def test_the_limit_is_sixty_seconds_however_small_the_file():
    assert len(decode(as_wav(bytes(2 * RATE * 60), RATE))) == RATE * 60
    with pytest.raises(TooLong):
        decode(encoded("flac", "flac", 61))


def test_a_recording_that_was_cut_short_keeps_its_start():
    assert len(decode(wav_of(TONE)[:RATE])) == pytest.approx(RATE / 2, rel=0.01)


def test_a_tag_that_is_not_utf_8_does_not_lose_the_words():
    wav, tag = wav_of(TONE), b"LIST\x10\0\0\0INFOINAM\x04\0\0\0\xff\xfe\xe9\0"
    assert len(decode(wav[:36] + tag + wav[36:])) == RATE


def test_a_playlist_opens_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.wav").write_bytes(wav_of(TONE))
    for playlist in ("ffconcat version 1.0\nfile private.wav\n", "#EXTM3U\n#EXTINF:1,\nprivate.wav\n#EXT-X-ENDLIST\n"):
        with pytest.raises(Undecodable):
            decode(playlist.encode())


@given(st.integers(0, 43), st.binary(min_size=1, max_size=4))
def test_a_damaged_header_is_decoded_or_refused(at, damage):
    wav = wav_of(TONE[:800])
    try:
        samples = decode(wav[:at] + damage + wav[at + len(damage) :])
    except (Undecodable, TooLong):
        return
    assert len(samples) <= 61 * RATE
    assert np.isfinite(samples).all()
