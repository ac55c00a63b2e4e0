"""Finding and fetching the speech models. Each is given by its name on the hub, or by a path."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.providers.hub import ModelUnavailable, download_file
from companion.voice.engines import conversion

# In order of choice. The second is for a mirror that carries only the original publisher's models.
WHISPERS = ("Systran/faster-whisper-base.en", "openai/whisper-base")
VOICES = {"female": "en_US-ljspeech-medium", "male": "en_US-john-medium"}
VOICE_REPOSITORY = "rhasspy/piper-voices"

_CONVERTED = ("model.bin", "config.json", "tokenizer.json")
_VOICE_NAME = re.compile(r"([a-z]{2,3})_[A-Z]{2}-\w+-\w+")


def find_whisper(name: str, store: Path) -> Path | None:
    places = (Path(name).expanduser(), _whisper_folder(name, store))
    return next((place for place in places if all((place / file).is_file() for file in _CONVERTED)), None)


def find_voice(name: str, store: Path) -> Path | None:
    places = (Path(name).expanduser(), store / f"{name}.onnx")
    return next((place for place in places if place.is_file() and Path(f"{place}.json").is_file()), None)


def fetch_whisper(name: str, store: Path) -> None:
    """Takes faster-whisper's own form, or converts the original. The folder appears whole or not at all."""
    if find_whisper(name, store):
        return
    source = Path(name).expanduser()
    if not source.is_dir():
        if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", name):
            raise ModelUnavailable(f"{name} is neither a folder nor a name such as {WHISPERS[0]}")
        source = _download_whisper(name)
    target = _whisper_folder(name, store)
    try:
        store.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=store) as scratch:
            draft = Path(scratch) / "model"
            if (source / "model.bin").is_file():
                shutil.copytree(source, draft)
            else:
                draft.mkdir()
                conversion.convert(source, draft)
            shutil.rmtree(target, ignore_errors=True)
            draft.rename(target)
    except Exception as error:  # Whatever is wrong with a stranger's files, the rest of Clara must start.
        raise ModelUnavailable(f"{name} could not be installed as a Whisper model ({error})") from error
    if not find_whisper(name, store):
        raise ModelUnavailable(f"{name} lacks one of {', '.join(_CONVERTED)}")


def fetch_voice(name: str, store: Path) -> None:
    if find_voice(name, store):
        return
    if not (match := _VOICE_NAME.fullmatch(name)):
        raise ModelUnavailable(f"{name} is neither an .onnx file with its .onnx.json nor a name like {VOICES['male']}")
    folder = "/".join((match[1], *name.split("-")))
    files = [f"{name}.onnx.json", f"{name}.onnx"]
    source = _download(VOICE_REPOSITORY, (f"{folder}/{file}" for file in files))
    try:
        store.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=store) as scratch:
            for file in files:
                shutil.copyfile(source / file, Path(scratch) / file).replace(store / file)
    except OSError as error:
        raise ModelUnavailable(f"{name} could not be saved ({error})") from error


def _whisper_folder(name: str, store: Path) -> Path:
    return store / re.sub(r"[^\w-]+", "--", name)


def _download_whisper(name: str) -> Path:
    # Only the original form names its kind of model.
    if b'"model_type"' in (_download(name, ["config.json"]) / "config.json").read_bytes():
        return _download(name, (*conversion.SOURCE_FILES, conversion.WEIGHTS))
    folder = _download(name, _CONVERTED)
    # The larger models have these, and the smaller have the last.
    try:
        return _download(name, ("vocabulary.json", "preprocessor_config.json"))
    except ModelUnavailable:
        if not (folder / "vocabulary.json").is_file():
            _download(name, ["vocabulary.txt"])
        return folder


def _download(repository: str, files: Iterable[str]) -> Path:
    paths = [download_file(repository, file) for file in files]
    return paths[0].parent
