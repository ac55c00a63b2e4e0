"""Deciding what Clara will say if no model does better, and what a model would be asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import perf_counter

from companion.core.bank import Entry
from companion.core.checking.brief import Brief
from companion.core.checking.contracts import CONTRACTS
from companion.core.choosing.choice import Choice, Chooser, last_resort, retell
from companion.core.choosing.comforting import with_an_offer
from companion.core.choosing.company import chat, own_move
from companion.core.knowing.recall import just_told
from companion.core.knowing.vouched import worded
from companion.core.language import read_toml
from companion.core.ports import Embedder
from companion.core.risk.scripts import script
from companion.core.risk.status import status_is_news, status_line, status_said_to
from companion.core.risk.tiers import CallStatus, Tier
from companion.core.situation import Situation
from companion.core.subtypes import ACCEPTED, AGAIN, NOTED, ON_A_SUBJECT, TELLING, note_for
from companion.core.understanding.engagement import Level, says_nothing
from companion.core.understanding.follow_ups import open_call
from companion.core.understanding.hearing import Hearing, surviving
from companion.core.understanding.relations import with_relations
from companion.core.understanding.repetition import count_repeats
from companion.core.vocabulary import Intent, Provenance, Source

_GUIDANCE = read_toml("intents/guidance.toml")
# Here the truth is in the exact words, so no model is asked.
_FIXED_WORDS = frozenset({"death_question", "are_you_real", "mistaken_identity", "unclear"})


@dataclass(frozen=True)
class Plan:
    hearing: Hearing
    # Checked, and ready to deliver.
    text: str
    source: Source
    subtype: str = ""
    entry_key: str = ""
    repeats: int = 0
    # None where no model may be used.
    brief: Brief | None = None
    # Delivered with no delay.
    urgent: bool = False
    spent_ms: int = 0
    engagement: Level | None = None
    frame_key: str = ""
    # An offer that ends the reply, whoever writes the rest.
    afterword: str = ""

    @property
    def intent(self) -> Intent:
        return self.hearing.reading.intent

    @property
    def provenance(self) -> Provenance:
        return self.hearing.reading.provenance

    @property
    def rule(self) -> str:
        return self.hearing.reading.rule

    @property
    def noted(self) -> bool:
        """Whether this message reaches staff, or a call is open, so that a reply may say so."""
        return self.hearing.risk.tier is not Tier.NONE or bool(self.brief and self.brief.situation.call)


def plan(
    text: str, hearing: Hearing, situation: Situation, entries: Sequence[Entry], embedder: Embedder | None
) -> Plan:
    """Never raises."""
    started = perf_counter()
    risk = hearing.risk
    if risk.needs_script:
        words = surviving("script", lambda _: script(risk, text, situation), None)
        return Plan(hearing, words or status_line(CallStatus.UNREACHED), Source.SCRIPT, urgent=True)
    made = surviving("bank", lambda model: _from_bank(text, hearing, situation, entries, model), embedder)
    return replace(
        made or _saying(last_resort(hearing.reading), hearing), spent_ms=round((perf_counter() - started) * 1000)
    )


def _from_bank(
    text: str, hearing: Hearing, situation: Situation, entries: Sequence[Entry], embedder: Embedder | None
) -> Plan:
    said, reading = with_relations(text, situation.person), hearing.reading
    repeats = count_repeats(said, reading, situation, embedder)
    if reading.subtype == AGAIN and (story := retell(situation, entries)):
        return replace(_saying(story, hearing), repeats=repeats)
    if known := reading.known:
        # No model is asked, so the fact cannot change.
        return Plan(hearing, worded(known, situation), Source.BANK, reading.subtype, known.key, repeats)
    noted = hearing.risk.tier is Tier.NOTE
    call = open_call(situation)
    status = status_said_to(text, call, situation) if call else ""
    facts = [NOTED if noted and note_for(reading.intent, reading.subtype) else "", status]
    if told := just_told(situation):
        facts.append(told.text)
    guidance = [_GUIDANCE["subtypes"].get(reading.subtype, ""), _GUIDANCE["repeated"] if repeats else ""]
    brief = Brief(
        CONTRACTS[reading.intent],
        situation,
        text,
        hearing.emotion,
        reading.subtype,
        tuple(filter(None, facts)),
        " ".join(filter(None, guidance)),
    )
    chooser = Chooser(said, hearing, brief, entries, embedder)
    if move := own_move(chooser):
        return replace(_saying(move, hearing), repeats=repeats, engagement=chooser.level)
    choice = with_an_offer(chat(chooser) or chooser.usual(), chooser)
    made = replace(_saying(choice, hearing), repeats=repeats, engagement=chooser.level)
    if call and reading.subtype == "waiting" and (said.asks or status_is_news(call, situation)):
        made = replace(made, text=f"{status} {made.text}")
    if reading.subtype in _FIXED_WORDS:
        return made
    guidance = [brief.guidance, *_manner(chooser, choice)]
    return replace(
        made, brief=replace(brief, facts=(*brief.facts, *choice.facts), guidance=" ".join(filter(None, guidance)))
    )


def _manner(chooser: Chooser, choice: Choice) -> list[str]:
    """What the bank does by its choice, a model is told in words."""
    manner, reading = _GUIDANCE["manner"], chooser.reading
    chatting = reading.intent is Intent.COMPANIONSHIP and reading.subtype in (*TELLING, "yes", "unsure", ACCEPTED)
    return [
        manner["simple"] if chooser.level is Level.LOW and reading.intent is not Intent.CALMING_STORY else "",
        manner[chooser.level.name.lower()] if chatting else "",
        manner["affirm"] if chatting and not (chooser.said.asks or says_nothing(chooser.said)) else "",
        manner["no_question"] if choice.afterword else "",
    ]


def _saying(choice: Choice, hearing: Hearing) -> Plan:
    # In chat the entry knows best what kind of talk this became, which the next turn builds on.
    entry, heard = choice.entry, hearing.reading.subtype
    subtype = entry.subtype if entry.subtype in ON_A_SUBJECT else heard
    return Plan(
        hearing, choice.text, Source.BANK, subtype, entry.key, frame_key=choice.frame_key, afterword=choice.afterword
    )
