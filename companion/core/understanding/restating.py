"""Putting a roundabout question in its plainest form: "my specs have vanished" asks where they are."""

import re
from functools import lru_cache

from companion.core.text.language import read_toml

_DATA = read_toml("knowing/restatements.toml")
# A longer message is taken a clause at a time.
_MOST_WORDS = 20


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"<(\w+)>", lambda name: f"(?:{_DATA['lists'][name[1]]})", source))


_ASIDES, _OPENING = _pattern(rf" (?:{_DATA['asides']})\b"), _pattern(f"(?:{_DATA['opening']}) ")
_FORMS = [(_pattern(source), form["asks"]) for form in _DATA["form"] for source in form["said"]]


@lru_cache(maxsize=8192)
def restated(plain: str) -> str:
    """Unchanged unless one form accounts for every word, since a word left over may make it another question."""
    if len(plain.split()) > _MOST_WORDS:
        return plain
    bare = _ASIDES.sub("", plain)
    opening = _OPENING.match(bare)
    for wording in (bare, bare[opening.end() :]) if opening else (bare,):
        for pattern, asks in _FORMS:
            if found := pattern.fullmatch(wording):
                return found.expand(asks)
    return plain
