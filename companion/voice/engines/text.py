"""Text on its way out of the transcriber, and on its way into a voice."""

import re
import unicodedata

from companion.core.text.language import read_toml
from companion.core.text.plain import sentences, words

_PHRASES = read_toml("speech.toml")
SETTING: str = _PHRASES["setting"]
_STAGE_DIRECTION = re.compile(r"\[[^\[\]]{0,40}\]|\([^()]{0,40}\)|\*[^*]{0,40}\*|[♪♫]")
_LOOP = re.compile(r"(\b\w[^\n]{0,60}?)\1{3,}")
_SMILEY = re.compile(r"(?<!\S)(?:[:;]-?[()DP]|<3)(?!\w)")
# Symbols, skin tones, joiners, keycaps and controls.
_UNSAID_KINDS = {"So", "Sk", "Me", "Cf", "Cc", "Cs", "Co", "Cn"}
# Piper takes [[...]] for phonemes, and reads the others by name.
_UNSAID = set("[]*_#~|<>\\\ufe0e\ufe0f‼⁉ℹ↔⤴⤵◻◼◽◾〰〽")


def without_phantoms(transcript: str) -> str:
    """A loop is shortened and not dropped: "help, help, help, help" is also what a real call looks like."""
    text = _LOOP.sub(r"\1\1\1", " ".join(_STAGE_DIRECTION.sub(" ", transcript.replace(SETTING, " ")).split()))
    credits = tuple(_PHRASES["credits"])
    text = " ".join(one for one in sentences(text) if not " ".join(words(one)).startswith(credits))
    heard = " ".join(dict.fromkeys(words(text)))
    if heard in _PHRASES["like_help"]:
        return "Help."
    return "" if not heard or heard in _PHRASES["murmurs"] else text


def spoken_sentences(text: str) -> list[str]:
    """With no emoji or mark-up."""
    kept = "".join(letter if _is_said(letter) else " " for letter in _SMILEY.sub(" ", text))
    return [one for one in sentences(" ".join(kept.split())) if words(one)]


def _is_said(letter: str) -> bool:
    return letter == "°" or not (letter in _UNSAID or unicodedata.category(letter) in _UNSAID_KINDS)
