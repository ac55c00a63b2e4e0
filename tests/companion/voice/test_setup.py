from pathlib import Path

import huggingface_hub
import pytest

from companion.voice import availability
from companion.voice.engines.files import WHISPERS
from companion.voice.installing import install_models, summary


@pytest.fixture
def hub(settings, tmp_path, monkeypatch):
    """A hub that holds whatever is put in its folder, and a machine with the extra."""
    settings.CLARA_VOICE, settings.CLARA_VOICE_DIR = True, tmp_path / "speech"
    monkeypatch.setattr(availability, "find_spec", lambda name: True)

    def download(repository, file, **options):
        return str((tmp_path / "hub" / repository / file).resolve(strict=True))

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda url, **options: None)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda repository, file, **options: None)
    return tmp_path / "hub"


def put(folder: Path, *names):
    folder.mkdir(parents=True)
    for name in names:
        (folder / name).write_text("{}")


def install():
    said = []
    install_models(said.append)
    return "\n".join(said)


def test_without_the_extra_nothing_is_fetched_and_the_fix_is_given(hub, monkeypatch):
    monkeypatch.setattr(availability, "find_spec", lambda name: None)

    assert install() == ""
    assert summary().count("make voice") == 1


def test_offline_it_says_so_and_carries_on(hub):
    assert all(f"{name} could not be downloaded" in install() for name in WHISPERS)
    assert "clara setup" in availability.why_not_listening().fix


def test_models_are_fetched_once(hub, settings):
    put(hub / WHISPERS[0], "model.bin", "config.json", "tokenizer.json", "vocabulary.txt")
    for name in ("ljspeech", "john"):
        file = f"en_US-{name}-medium.onnx"
        put(hub / f"rhasspy/piper-voices/en/en_US/{name}/medium", file, f"{file}.json")

    assert "could not" not in install()
    assert (availability.whisper_folder() / "vocabulary.txt").is_file()
    assert (install(), summary()) == ("", "Voice: listening and speaking.")


def test_a_copy_is_used_where_it_is_and_one_voice_is_enough(hub, settings, tmp_path):
    put(tmp_path / "copy", "model.bin", "config.json", "tokenizer.json", "a.onnx", "a.onnx.json")
    settings.CLARA_WHISPER_MODEL, settings.CLARA_PIPER_MALE = str(tmp_path / "copy"), str(tmp_path / "copy/a.onnx")

    assert summary() == "Voice: listening and speaking."
    assert availability.voice_file("female") == tmp_path / "copy/a.onnx"


def test_a_wrong_name_or_folder_is_named(hub, settings, tmp_path):
    settings.CLARA_WHISPER_MODEL, settings.CLARA_PIPER_MALE = str(tmp_path), "Bob"

    assert f"{tmp_path} could not be installed" in install()
    assert "Bob is neither" in install()
    assert availability.whisper_folder() is None
