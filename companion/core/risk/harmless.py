"""What makes an alarming phrase harmless: an idiom, a denial, a supposition, the distant past or a film."""

import re
from enum import Enum, auto
from functools import cache

from companion.core.risk.patterns import whole_words
from companion.core.text.language import read_toml

# How far around a phrase an excuse may stand, in characters. Dictated speech has no full stops.
REACH = 120
_SENTENCE_END = re.compile(r" [.?](?= )")
_CLAUSE_END = re.compile(r" (?:[.?,]|but|and|only|so|because)(?= )")
_SPEAKER = re.compile(r" (?:i|me|my|myself) ")
_OWN_SUBJECT = re.compile(r" (?:i|my|there|it|he|she|they|help|cannot|please) ")


class Doubt(Enum):
    NONE = auto()
    UNCLEAR_TENSE = auto()
    HARMLESS = auto()


def without_idioms(text: str) -> str:
    return _idioms().sub(lambda idiom: " _ " if idiom[0].endswith(" ") else " _", text).replace("  ", " ")


def doubt(text: str, start: int, end: int) -> Doubt:
    """Whether the phrase at this place in `spaced` text is happening to someone now."""
    phrase = text[start:end].rstrip() + " "
    before, after = text[max(start - REACH, 0) : start], text[start + len(phrase) - 1 : end + REACH]
    lead, tail = _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0]
    denied = not _OWN_SUBJECT.match(phrase) and _ends_with("denial").search(f"{lead} ")
    if denied or _ends_with("supposing").search(f"{lead} "):
        return Doubt.HARMLESS
    clause = f"{lead}{phrase}{tail.lstrip()} "
    sentence = f"{_SENTENCE_END.split(before)[-1]}{phrase}{_SENTENCE_END.split(after)[0].lstrip()} "
    if not _SPEAKER.search(clause) and mentions("fiction", f"{_SENTENCE_END.split(before)[-1]} {tail} "):
        return Doubt.HARMLESS
    subject = " ".join(lead.split()[-3:])
    if mentions("present", phrase) or mentions("now", clause):
        return Doubt.NONE
    if not _OWN_SUBJECT.match(phrase) and mentions("present", f" {subject} "):
        return Doubt.NONE
    if mentions("distant", sentence):
        return Doubt.UNCLEAR_TENSE if mentions("now", sentence) and not mentions("distant", clause) else Doubt.HARMLESS
    if mentions("lately", sentence) or mentions("distant", f"{before} "):
        return Doubt.UNCLEAR_TENSE
    return Doubt.NONE


def mentions(kind: str, text: str) -> bool:
    return _anywhere(kind).search(text) is not None


@cache
def _idioms() -> re.Pattern[str]:
    return whole_words("|".join(read_toml("risk/harmless.toml")["idioms"]))


@cache
def _anywhere(kind: str) -> re.Pattern[str]:
    return whole_words(read_toml("risk/harmless.toml")[kind])


@cache
def _ends_with(kind: str) -> re.Pattern[str]:
    return whole_words(read_toml("risk/harmless.toml")[kind], then=" $")
