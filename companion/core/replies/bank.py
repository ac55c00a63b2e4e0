"""Replies written in advance: the starter text, and the check that any entry must pass."""

from datetime import UTC, datetime
from functools import cache

from companion.core.checks.brief import Brief
from companion.core.checks.contracts import CONTRACTS
from companion.core.checks.review import review
from companion.core.checks.rules import claims_note
from companion.core.entry import Entry
from companion.core.replies.placeholders import SAMPLES, fill, named_in, without_name
from companion.core.situation import Person, Situation
from companion.core.subtypes import NOTED, SUBTYPES, WITH_A_DETAIL, Subtype, note_for
from companion.core.text.language import DATA, read_toml
from companion.core.vocabulary import Emotion, Intent

MAX_CHARACTERS = 1500


@cache
def starter_entries() -> tuple[Entry, ...]:
    return tuple(entry for path in sorted((DATA / "bank").glob("*.toml")) for entry in _read(f"bank/{path.name}"))


@cache
def last_resorts() -> tuple[Entry, ...]:
    """Built in, for when a home has nothing approved that fits."""
    return _read("last_resorts.toml")


def preview(entry: Entry) -> str:
    """The entry as a fictional resident would read it."""
    return fill(entry.text, SAMPLES) or entry.text


def fault(entry: Entry) -> str | None:
    """Why Clara may not say this, in words for a curator."""
    if entry.intent not in SUBTYPES:
        return f"“{entry.intent}” is not an intent. Use one of: {', '.join(Intent)}."
    if entry.subtype not in SUBTYPES[entry.intent]:
        return f"“{entry.subtype}” is not a subtype of {entry.intent}. Use one of: {', '.join(SUBTYPES[entry.intent])}."
    if len(entry.text) > MAX_CHARACTERS:
        return f"The text is longer than {MAX_CHARACTERS:,} characters."
    if unknown := sorted(named_in(entry.text) - SAMPLES.keys()):
        return f"{{{unknown[0]}}} is not a placeholder. Use one of: {', '.join(f'{{{name}}}' for name in SAMPLES)}."
    if {"{", "}"} & set(preview(entry)):
        return "A brace has no partner. Write a placeholder like {name}."
    if "{name}" in without_name(entry.text) and entry.subtype != Subtype.IDENTITY:
        return "Write “, {name}” or “{name}, ”, so that the sentence still reads well when the name is not known."
    if "detail" in named_in(entry.text) and entry.subtype not in WITH_A_DETAIL:
        return f"{{detail}} is known only under these subtypes: {', '.join(WITH_A_DETAIL)}."
    if claims_note(entry.text) and not note_for(entry.intent, entry.subtype):
        return "It says that staff have been told, but no note is made for this kind of message."
    return review(preview(entry), _sample_brief(entry))


def _sample_brief(entry: Entry) -> Brief:
    person = Person(preferred_name=SAMPLES["name"], room=SAMPLES["room"], comfort_topics=(SAMPLES["topic"],))
    situation = Situation(datetime(2030, 5, 14, 15, 20, tzinfo=UTC), person, SAMPLES["home"])
    facts = tuple(SAMPLES[name] for name in sorted(named_in(entry.text)))
    facts += (NOTED,) if note_for(entry.intent, entry.subtype) else ()
    return Brief(CONTRACTS[Intent(entry.intent)], situation, entry.theme, Emotion.NEUTRAL, entry.subtype, facts, "")


def _read(name: str) -> tuple[Entry, ...]:
    return tuple(
        Entry(**{**row, "intent": Intent(row["intent"]), "subtype": Subtype(row["subtype"])})
        for row in read_toml(name).get("entry", ())
    )
