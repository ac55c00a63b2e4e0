"""Putting a roundabout question in its plainest form: "my specs have vanished" asks where they are."""

import re
from functools import lru_cache

from companion.core.text.language import read_toml
from companion.core.text.utterance import phrase

_DATA = read_toml("knowing/restatements.toml")
# A longer message is taken a clause at a time.
_MOST_WORDS = 20

_ASIDES, _OPENING = re.compile(rf" (?:{_DATA['asides']})\b"), re.compile(f"(?:{_DATA['opening']}) ")
_FORMS = [(phrase(source, lists=_DATA["lists"]), form["asks"]) for form in _DATA["form"] for source in form["said"]]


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
