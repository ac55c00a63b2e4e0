"""The moderator's phrases, offered so that the least used comes first."""

import re
import zlib
from collections.abc import Iterable

from companion.core.text.language import read_toml
from companion.core.text.lexicon import lexicon
from companion.core.text.plain import words
from companion.core.text.wording import FUNCTION_WORDS
from moderator.core.checking import spoken_name
from moderator.core.state import Circle
from moderator.core.vocabulary import Role

PHRASES = read_toml("data/en/phrases.toml", beside=__file__)
_JOINING = {"a", "an", "the", "and", "of"}
_SLOT = re.compile(r"\{\w+\}")
_SENTENCE_START = re.compile(r"(?:^|(?<=[.?] ))[a-z]")


class Voice:
    def __init__(self, circle: Circle) -> None:
        self.circle = circle
        self._said = [plain(line.text) for line in circle.lines if line.role is not Role.RESIDENT]
        # So that no two circles run in the same order.
        self._salt = f"{circle.theme.key} {circle.lines[-1].text[:40] if circle.lines else circle.now.date()}"

    def name(self, key: str) -> str:
        return spoken_name(self.circle.name_of(key))

    def has_said(self, text: str) -> bool:
        wanted = plain(text)
        return any(wanted in line for line in self._said)

    def shuffled(self, texts: Iterable[str]) -> list[str]:
        return sorted(texts, key=lambda text: zlib.crc32(f"{self._salt}{text}".encode()))

    def phrases(self, path: str, **slots: str) -> list[str]:
        """Those at a dotted path in phrases.toml whose slots can all be filled."""
        section, _, key = path.partition(".")
        templates = self.shuffled(PHRASES[section].get(key, ()))
        if not slots.get("name"):
            templates = [template.replace(", {name}", "") for template in templates]
        usable = (template for template in templates if all(slots.get(slot[1:-1]) for slot in _SLOT.findall(template)))
        filled = (template.format(**slots) for template in sorted(usable, key=self._last_used))
        return [_SENTENCE_START.sub(lambda letter: letter[0].upper(), text) for text in filled]

    def _last_used(self, template: str) -> int:
        pieces = [plain(piece) for piece in _SLOT.split(template) if words(piece)]
        return max((at for at, line in enumerate(self._said) if all(piece in line for piece in pieces)), default=-1)


def plain(text: str) -> str:
    return f" {' '.join(words(text))} "


def mid_sentence(text: str) -> str:
    """With its first letter small, unless the word is always a name."""
    first = "".join(words(text)[:1]).partition("'")[0]
    named = first == "i" or first not in lexicon().words or first.endswith("day") or first == "christmas"
    return text if named else text[0].lower() + text[1:]


def choice_in(tapped: str) -> str:
    """A tap reply as a noun phrase, or nothing if it is more like a sentence."""
    choice = tapped.strip(" .!")
    return "" if (FUNCTION_WORDS - _JOINING) & set(words(choice)) else mid_sentence(choice)


def listed(items: list[str]) -> str:
    items = [item for item in items if item]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
