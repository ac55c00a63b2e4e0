"""A resident's clauses, and the noun phrases in them that can be said back.

Nothing is copied unless it fits a small grammar of known words, so a phrase is well formed whatever surrounded it.
"""

import gzip
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from companion.core.text.language import DATA, read_toml
from companion.core.text.lexicon import lexicon
from companion.core.text.plain import fold
from companion.core.text.spelling import normalise
from companion.core.text.utterance import phrase
from companion.core.text.wording import FUNCTION_WORDS

WORDS = read_toml("details/words.toml")
GRAMMAR = {name: frozenset(listed.split()) for name, listed in WORDS["grammar"].items() if isinstance(listed, str)}
_REFUSE = {name: re.compile(pattern) for name, pattern in WORDS["refusals"].items()}
_NEGATOR = phrase("<negator>", in_words="")
_MAX_CHARACTERS = 2000
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")
_BUT = re.compile(r"\bbut\b", re.IGNORECASE)
_CLAUSE = re.compile(r"[^,;:…—–()\"“”]+")
_TOKEN = re.compile(r"\{\w+\}|[^\W_]+(?:['’][^\W_]+)?")
_DESCRIBING = GRAMMAR["sensory"] | GRAMMAR["adjectives"] | GRAMMAR["praise"]
_LONG_PLURAL = re.compile(r"(?:(?<=[sxo])|(?<=[cs]h))es$")
_NEEDS_OWNER = ("best", "first", "favourite")
_SHORTEST_SLIP = 5


@dataclass(frozen=True)
class Clause:
    span: str
    words: tuple[str, ...]
    # Each word as it was typed if that was a name, or else empty.
    names: tuple[str, ...]

    def at(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def name_at(self, index: int) -> str:
        return self.names[index] if 0 <= index < len(self.names) else ""

    def ends_at(self, index: int) -> bool:
        word = self.at(index)
        return not word or word.partition("'")[0] in GRAMMAR["followers"] or word.endswith(("ed", "ly", "ing"))


@dataclass(frozen=True)
class Phrase:
    # As it stands alone ("the red bicycle"), and after a verb ("a red bicycle").
    text: str
    after_verb: str
    head: str
    sort: str
    end: int


def clauses(text: str) -> Iterator[Clause]:
    """Those that state something: no question, order, denial or dislike, and nothing from a coarse or grim message."""
    if _REFUSE["message"].search(fold(text[: 4 * _MAX_CHARACTERS])):
        return
    for sentence in _SENTENCE.findall(text[:_MAX_CHARACTERS]):
        if "?" in sentence or _REFUSE["question"].search(fold(sentence)):
            continue
        for part in _BUT.split(sentence):
            stated = _REFUSE["harmless"].sub("", normalise(part))
            if not (_NEGATOR.search(stated) or _REFUSE["sentence"].search(stated)):
                yield from (_clause(span.strip(" .!\t\r")) for span in _CLAUSE.findall(part))


def _clause(span: str) -> Clause:
    words: list[str] = []
    names: list[str] = []
    for typed in _TOKEN.findall(span):
        word = fold(typed)
        if word in GRAMMAR["fillers"] or word.startswith("{") or [word] == words[-1:]:
            continue
        named = bool(words) and typed.istitle() and typed.isalpha() and word not in FUNCTION_WORDS | GRAMMAR["kin"]
        if len(word) >= _SHORTEST_SLIP and not named and word not in lexicon().names:
            word = normalise(word)
        words.append(word.removesuffix("'d").removesuffix("'ve"))
        names.append(typed if named and len(word) > 2 else "")
    return Clause(span, tuple(words), tuple(names))


@cache
def _nouns() -> dict[str, str]:
    rows = gzip.decompress((DATA / "details" / "nouns.txt.gz").read_bytes()).decode().splitlines()
    listed = {noun: sort for sort, _, noun in (row.partition(" ") for row in rows) if noun not in GRAMMAR["unfit"]}
    return listed | {noun.replace("-", " "): sort for sort, nouns in WORDS["nouns"].items() for noun in nouns.split()}


def noun_sort(noun: str) -> tuple[str, bool]:
    """Its sort, which is empty if it is unknown, and whether it can stand with no article."""
    last = noun.rpartition(" ")[2]
    if noun in _nouns():
        return _nouns()[noun], last in GRAMMAR["mass"] or (last.endswith("s") and not last.endswith(("ss", "us")))
    singulars = (
        WORDS["grammar"]["irregular"].get(noun),
        noun[:-1],
        _LONG_PLURAL.sub("", noun),
        re.sub("ies$", "y", noun),
    )
    plural = (noun.endswith("s") or singulars[0]) and last in lexicon().words and "'" not in noun
    return next((_nouns()[one] for one in singulars if plural and one in _nouns()), ""), True


def person_at(clause: Clause, start: int) -> Phrase | None:
    """ "My sister Jean" is "your sister Jean"."""
    owned = clause.at(start) in ("my", "our") or (clause.at(start), start) == ("me", 0)
    index = start + owned
    while owned and clause.at(index) in _DESCRIBING:
        index += 1
    kin = clause.at(index)
    as_name = kin in GRAMMAR["kin_as_name"] and clause.at(start - 1) in ("", "with", "and", "when")
    if kin not in GRAMMAR["kin"] or not (owned or as_name) or clause.words[index + 1 : index + 3] == ("in", "law"):
        return None
    name = clause.name_at(index + 1) if clause.at(index + 1) in lexicon().names else ""
    text = f"your {kin} {name}".strip()
    return Phrase(text, text, kin, "person", index + 1 + bool(name))


def thing_at(clause: Clause, start: int) -> Phrase | None:
    """A known noun with its article and adjectives."""
    owner, index = _owner(clause, start)
    described: list[str] = []
    while not _noun_at(clause, index) and (clause.at(index) in _DESCRIBING or _qualifies(clause, index)):
        described += [clause.at(index)] * (clause.at(index) not in GRAMMAR["praise"])
        index += 1
    noun = _noun_at(clause, index)
    if not noun or len(described) > 2 or (not owner and clause.at(start - 1) in GRAMMAR["subjects"] | {"your"}):
        return None
    sort, bare = noun_sort(noun)
    if not owner and (not bare or clause.at(start - 1).endswith("'s")):
        return None
    body = " ".join([*(word for word in described if word not in _NEEDS_OWNER or owner not in ("", "a", "an")), noun])
    body, end = body.replace("sunday", "Sunday"), index + len(noun.split())
    other = _noun_at(clause, end + 1) if not owner and clause.at(end) == "and" else noun
    if other != noun and noun_sort(other) == (sort, True) and clause.at(end + 2) in ("", "in", "on", "for", "at"):
        body, end = f"{body} and {other}", end + 1 + len(other.split())
    if owner in ("a", "an") and noun.endswith("s") and bare:
        owner = ""
    if owner in ("a", "an"):
        any_one, before = f"{'an' if body[0] in 'aeio' else 'a'} {body}", clause.words[max(0, start - 2) : start]
        theirs = before in (("i", "had"), ("we", "had")) and sort in ("animal", "thing", "place")
        liked = clause.at(start - 1) in ("", "like", "love", "enjoy", "prefer")
        return Phrase(f"your {body}" if theirs else any_one if liked else f"the {body}", any_one, noun, sort, end)
    text = f"{owner} {body}".strip()
    return Phrase(text, text, noun, sort, end)


def _owner(clause: Clause, start: int) -> tuple[str, int]:
    word, mine = clause.at(start), clause.at(start) in ("my", "our")
    kin = clause.at(start + mine)
    if kin.endswith("'s") and kin[:-2] in GRAMMAR["kin" if mine else "kin_as_name"] and (mine or not start):
        return f"your {kin}", start + mine + 1
    if mine:
        return "your", start + 1
    if word in GRAMMAR["articles"]:
        return word if word in ("a", "an") else "the", start + 1
    return "", start


def _noun_at(clause: Clause, index: int) -> str:
    for size in (3, 2, 1):
        noun = " ".join(clause.words[index : index + size])
        whole = index + size <= len(clause.words) and clause.ends_at(index + size)
        if whole and not clause.name_at(index + size - 1) and noun_sort(noun)[0]:
            # "A cup of tea" is about the tea.
            return "" if clause.at(index + size) == "of" else noun
    return ""


def _qualifies(clause: Clause, index: int) -> bool:
    """As "plum" does in "plum jam"."""
    word = clause.at(index)
    known = (_nouns().get(word) and word in GRAMMAR["mass"]) or _nouns().get(word) in ("food", "plant")
    known = known and not word.endswith("s") and not clause.name_at(index)
    return known and bool(_noun_at(clause, index + 1))
