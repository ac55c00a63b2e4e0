"""What is worth bringing to staff from a message: a question with no answer, a memory or a comfort topic."""

import re

from companion.core.entry import Entry
from companion.core.ports import Embedder
from companion.core.replies.avoided import Avoided
from companion.core.situation import Person
from companion.core.subtypes import Subtype
from companion.core.text.language import read_toml
from companion.core.text.utterance import phrase, read
from companion.core.understanding.gist import gist_of
from companion.core.understanding.memories import request_in
from companion.core.understanding.subjects import starter_subjects, subject_of
from companion.core.vocabulary import Intent

_DATA = read_toml("knowing/memories.toml")
_SHARED, _FOND, _UNHAPPY = (phrase(*_DATA[name]) for name in ("shared", "fond", "unhappy"))
_TURNED: dict[str, str] = _DATA["turned"]
_FIRST_PERSON = re.compile(phrase(*_TURNED).pattern, re.IGNORECASE)
_SENTENCE_START = re.compile(r"(?:^|(?<=[.!?] ))[a-z]")
_EVERYDAY = {row["name"] for row in read_toml("bank/subjects.toml")["subject"]} - set(_DATA["not_topics"])
# A full answer to these needs facts that only staff can supply.
_NEEDS_FACTS = frozenset(
    {
        Subtype.VISIT,
        Subtype.SCHEDULE,
        Subtype.MONEY,
        Subtype.GOING_HOME,
        Subtype.MEDICAL,
        Subtype.LOST_OBJECT,
        Subtype.ABSENT_RELATIVE,
        Subtype.MISSING_PET,
        Subtype.MISSING_SOMEONE,
        Subtype.QUESTION,
        Subtype.FACTUAL,
        Subtype.REQUEST,
        Subtype.WORRY,
        Subtype.HOMESICK,
        Subtype.GENERAL,
    }
)
_FEWEST_WORDS, _LONGEST_QUESTION, _LONGEST_MEMORY = 5, 200, 600


def lacks_an_answer(text: str, intent: str, subtype: str) -> bool:
    if intent in (Intent.CALMING_STORY, Intent.MEMORY_RECALL) or subtype not in _NEEDS_FACTS:
        return False
    gist = gist_of(read(text).point, ())
    return len(text) <= _LONGEST_QUESTION and bool(gist.kind and gist.terms)


def is_happy_to_keep(text: str, person: Person, embedder: Embedder | None) -> bool:
    """Whether the text holds nothing sad, and no topic that the resident avoids."""
    touches = Avoided(person.avoided_topics, embedder).touches
    return not _UNHAPPY.search(read(text).plain) and not touches(
        Entry("", Intent.COMPANIONSHIP, Subtype.GENERAL, text), text
    )


def tells_a_memory(text: str) -> bool:
    said = read(text)
    fits = len(said.plain.split()) >= _FEWEST_WORDS and len(text) <= _LONGEST_MEMORY
    return fits and not said.asks and not request_in(said) and bool(_SHARED.search(said.plain))


def fond_topic(text: str, embedder: Embedder | None) -> str:
    """An everyday subject that the resident names and speaks warmly of, or ""."""
    said = read(text)
    if said.asks or not _FOND.search(said.plain):
        return ""
    named = [one for name, one in starter_subjects().items() if name in _EVERYDAY and one.is_named_in(said.text)]
    return subject_of(said.text, named, embedder)


def in_claras_words(text: str) -> str:
    """Turns the resident's words round, from "I kept hens" to "You kept hens"."""
    turned = _FIRST_PERSON.sub(lambda found: _TURNED[found[0].casefold()], text.replace("’", "'").strip())
    turned = _SENTENCE_START.sub(lambda letter: letter[0].upper(), turned)
    return turned if turned.endswith((".", "!", "?")) else f"{turned}."
