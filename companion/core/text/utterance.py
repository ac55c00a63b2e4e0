"""A resident's message in plain form, and the one notation that phrases are written in."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from companion.core.text.language import read_toml
from companion.core.text.plain import words
from companion.core.text.spelling import normalise

# The start and end of a ramble carry its point. The risk screen reads all of it.
_MAX_CHARACTERS = 4000
_PLAIN = read_toml("intents/plain.toml")
_LONG_FORMS: dict[str, str] = _PLAIN["long_forms"]
NEGATORS = frozenset(_PLAIN["lists"]["negator"])
_CLAUSE_END = re.compile(r"[.,;:!?…\n]+| - | but ")
_PLEASANTRY = "|".join(sorted(_PLAIN["pleasantries"], key=len, reverse=True))
_OPENING = re.compile(rf"(?:(?:{_PLEASANTRY})(?: |$)){{1,8}}")
_CLOSING = re.compile(rf"(?: (?:{'|'.join(_PLAIN['closers'])})){{1,3}}$")
_ASKING = re.compile(rf"(?:{'|'.join(_PLAIN['question_openers'])})\b")
_LIST = re.compile(r"(?<!\?P)<(\w+)>")
_ANY_ENDING = re.compile(r"(?<=\w\w)\*")

# Each list is a sequence of phrases, or one string of them with `|` between, which may run over several lines.
Lists = Mapping[str, Sequence[str]]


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
    parts = map(words, _CLAUSE_END.split(repaired))
    clauses = (" ".join(_LONG_FORMS.get(word) or spelt_out(word) for word in part) for part in parts)
    return Utterance(repaired, tuple(filter(None, clauses)))


def spelt_out(word: str) -> str:
    """A folded word with any contraction written in full. An 's that could be a possessive is left as it is."""
    if word in _PLAIN["contractions"]:
        return str(_PLAIN["contractions"][word])
    for ending, full in _PLAIN["endings"].items():
        if word.endswith(ending):
            return f"{word.removesuffix(ending)} {full}"
    return word


def phrase(*alternatives: str, lists: Lists = _PLAIN["lists"], in_words: str = "'") -> re.Pattern[str]:
    """Matches any of the regular expressions as whole words. Every phrase in Clara's data is written this way.

    `<name>` stands for any entry of that list, `walk*` for a word with any ending, `~` for up to four words of a
    clause, and `~~` for up to ten of a sentence. Gaps are bounded, so the time taken grows no faster than the text.
    `in_words` holds the marks that count as part of a word.
    """
    source = _with_lists("|".join(alternatives), lists) if alternatives else "(?!)"
    source = source.replace("~~ ", "(?:[^ #]+ ){0,10}?").replace("~ ", "(?:[^ #,]+ ){0,4}?")
    source = _ANY_ENDING.sub(r"\\w*", source)
    return re.compile(rf"(?<![\w{in_words}])(?:{source})(?![\w{in_words}])")


def literally(text: str) -> str:
    """Someone's own text, such as a unit's name, as a phrase that matches only itself."""
    return re.escape(text).replace("<", "[<]")


def _with_lists(source: str, lists: Lists) -> str:
    def entries(name: re.Match[str]) -> str:
        listed = lists[name[1]]
        joined = listed.replace("\n", "") if isinstance(listed, str) else "|".join(listed)
        return f"(?:{_with_lists(joined, lists)})"

    return _LIST.sub(entries, source)
