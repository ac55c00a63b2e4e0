"""A resident's message in the one plain form that phrases are written against."""

import re
from dataclasses import dataclass
from functools import lru_cache

from companion.core.text.language import read_toml
from companion.core.text.plain import words
from companion.core.text.spelling import normalise

# The start and end of a ramble carry its point. The risk screen reads all of it.
_MAX_CHARACTERS = 4000
_PLAIN = read_toml("intents/plain.toml")
_LONG_FORMS: dict[str, str] = _PLAIN["long_forms"]
_CLAUSE_END = re.compile(r"[.,;:!?…\n]+| - | but ")
_PLEASANTRY = "|".join(sorted(_PLAIN["pleasantries"], key=len, reverse=True))
_OPENING = re.compile(rf"(?:(?:{_PLEASANTRY})(?: |$)){{1,8}}")
_CLOSING = re.compile(rf"(?: (?:{'|'.join(_PLAIN['closers'])})){{1,3}}$")
_ASKING = re.compile(rf"(?:{'|'.join(_PLAIN['question_openers'])})\b")


@dataclass(frozen=True)
class Utterance:
    # Folded and with typos repaired, for the embedding model.
    text: str
    # Words alone, with contractions written out.
    clauses: tuple[str, ...]

    @property
    def plain(self) -> str:
        return " ".join(self.clauses)

    @property
    def point(self) -> str:
        """What is left without the greeting and the "please"; all of it, if nothing else was said."""
        opening = _OPENING.match(self.plain)
        return _CLOSING.sub("", self.plain[opening.end() if opening else 0 :] or self.plain)

    @property
    def asks(self) -> bool:
        return self.text.endswith("?") or bool(_ASKING.match(self.point))


# Staff's questions and memories are read again on every turn.
@lru_cache(maxsize=4096)
def read(text: str) -> Utterance:
    if len(text) > _MAX_CHARACTERS:
        text = f"{text[: _MAX_CHARACTERS // 2]} {text[-_MAX_CHARACTERS // 2 :]}"
    repaired = normalise(text)
    clauses = (" ".join(_LONG_FORMS.get(word, word) for word in words(part)) for part in _CLAUSE_END.split(repaired))
    return Utterance(repaired, tuple(filter(None, clauses)))


def phrase(*alternatives: str) -> re.Pattern[str]:
    """Matches any of the expressions as whole words. `<name>` stands for a list in plain.toml."""
    source = re.sub(r"<(\w+)>", lambda name: f"(?:{'|'.join(_PLAIN['lists'][name[1]])})", "|".join(alternatives))
    return re.compile(rf"(?<![\w'])(?:{source})(?![\w'])")
