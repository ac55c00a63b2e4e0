"""Deciding what Clara will say if no model does better, and what a model would be asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import perf_counter

from companion.core.checks.brief import Brief
from companion.core.checks.contracts import CONTRACTS
from companion.core.entry import Entry
from companion.core.fallback import with_fallback
from companion.core.ports import Embedder
from companion.core.replies.choice import Choice, Chooser, last_resort, retell
from companion.core.replies.comforting import with_an_offer
from companion.core.replies.company import chat, own_move
from companion.core.replies.recall import just_told
from companion.core.replies.staff_words import worded
from companion.core.risk.scripts import script
from companion.core.risk.status import status_is_news, status_line, status_said_to
from companion.core.situation import Situation
from companion.core.subtypes import NOTED, ON_A_SUBJECT, TELLING, Subtype, note_for
from companion.core.text.language import read_toml
from companion.core.tiers import CallStatus, Tier
from companion.core.understanding.analysis import Analysis
from companion.core.understanding.engagement import says_nothing
from companion.core.understanding.follow_ups import open_call
from companion.core.understanding.relations import with_relations
from companion.core.understanding.repetition import count_repeats
from companion.core.vocabulary import EngagementLevel, Intent, Provenance, Source

_GUIDANCE = read_toml("intents/guidance.toml")
# No model is asked to answer these, because a small change of wording could make the reply untrue.
_FIXED_WORDS = frozenset({Subtype.DEATH_QUESTION, Subtype.ARE_YOU_REAL, Subtype.MISTAKEN_IDENTITY, Subtype.UNCLEAR})
_CHATTING = TELLING | {Subtype.YES, Subtype.UNSURE, Subtype.COMFORT_ACCEPTED}


@dataclass(frozen=True)
class Plan:
    analysis: Analysis
    # The reply if no model does better. It has been checked, and is ready to deliver.
    text: str
    source: Source
    subtype: Subtype = Subtype.NONE
    entry_key: str = ""
    repeats: int = 0
    # What a model would be asked. None where no model may be used.
    brief: Brief | None = None
    # Delivered with no delay.
    urgent: bool = False
    spent_ms: int = 0
    engagement: EngagementLevel | None = None
    frame_key: str = ""
    # An offer that ends the reply, whoever writes the rest.
    afterword: str = ""

    @property
    def intent(self) -> Intent:
        return self.analysis.meaning.intent

    @property
    def provenance(self) -> Provenance:
        return self.analysis.meaning.provenance

    @property
    def rule(self) -> str:
        return self.analysis.meaning.rule

    @property
    def noted(self) -> bool:
        """Whether this message reaches staff, or a call is open, so that a reply may say so."""
        return self.analysis.risk.tier is not Tier.NONE or bool(self.brief and self.brief.situation.call)


def plan(
    text: str, analysis: Analysis, situation: Situation, entries: Sequence[Entry], embedder: Embedder | None
) -> Plan:
    """A script if the risk needs one, or else a reply from the bank. If either fails, fixed words: it never raises."""
    started = perf_counter()
    risk = analysis.risk
    if risk.needs_script:
        words = with_fallback("script", lambda _: script(risk, text, situation), None)
        return Plan(analysis, words or status_line(CallStatus.UNREACHED), Source.SCRIPT, urgent=True)
    made = with_fallback("bank", lambda model: _from_bank(text, analysis, situation, entries, model), embedder)
    return replace(
        made or _plan_for(last_resort(analysis.meaning), analysis), spent_ms=round((perf_counter() - started) * 1000)
    )


def _from_bank(
    text: str, analysis: Analysis, situation: Situation, entries: Sequence[Entry], embedder: Embedder | None
) -> Plan:
    said, meaning = with_relations(text, situation.person), analysis.meaning
    repeats = count_repeats(said, meaning, situation, embedder)
    if meaning.subtype == Subtype.AGAIN and (story := retell(situation, entries)):
        return replace(_plan_for(story, analysis), repeats=repeats)
    if known := meaning.known:
        # Staff's words go out as they are. No model is asked, so it cannot change a fact in them.
        return Plan(analysis, worded(known, situation), Source.BANK, meaning.subtype, known.key, repeats)
    noted = analysis.risk.tier is Tier.NOTE
    call = open_call(situation)
    status = status_said_to(text, call, situation) if call else ""
    facts = [NOTED if noted and note_for(meaning.intent, meaning.subtype) else "", status]
    if told := just_told(situation):
        facts.append(told.text)
    guidance = [_GUIDANCE["subtypes"].get(meaning.subtype, ""), _GUIDANCE["repeated"] if repeats else ""]
    brief = Brief(
        CONTRACTS[meaning.intent],
        situation,
        text,
        analysis.emotion,
        meaning.subtype,
        tuple(filter(None, facts)),
        " ".join(filter(None, guidance)),
    )
    chooser = Chooser(said, analysis, brief, entries, embedder)
    if move := own_move(chooser):
        return replace(_plan_for(move, analysis), repeats=repeats, engagement=chooser.level)
    choice = with_an_offer(chat(chooser) or chooser.usual(), chooser)
    made = replace(_plan_for(choice, analysis), repeats=repeats, engagement=chooser.level)
    if call and meaning.subtype == Subtype.WAITING and (said.asks or status_is_news(call, situation)):
        made = replace(made, text=f"{status} {made.text}")
    if meaning.subtype in _FIXED_WORDS:
        return made
    guidance = [brief.guidance, *_manner(chooser, choice)]
    return replace(
        made, brief=replace(brief, facts=(*brief.facts, *choice.facts), guidance=" ".join(filter(None, guidance)))
    )


def _manner(chooser: Chooser, choice: Choice) -> list[str]:
    """Instructions that make a model keep to the resident's engagement, as the choice of a bank entry does."""
    manner, meaning = _GUIDANCE["manner"], chooser.meaning
    chatting = meaning.intent is Intent.COMPANIONSHIP and meaning.subtype in _CHATTING
    return [
        manner["simple"] if chooser.level is EngagementLevel.LOW and meaning.intent is not Intent.CALMING_STORY else "",
        manner[chooser.level] if chatting else "",
        manner["affirm"] if chatting and not (chooser.said.asks or says_nothing(chooser.said)) else "",
        manner["no_question"] if choice.afterword else "",
    ]


def _plan_for(choice: Choice, analysis: Analysis) -> Plan:
    # In light talk the entry's subtype is stored, not the message's, because the next turn goes on from Clara's reply.
    entry, heard = choice.entry, analysis.meaning.subtype
    subtype = entry.subtype if entry.subtype in ON_A_SUBJECT else heard
    return Plan(
        analysis, choice.text, Source.BANK, subtype, entry.key, frame_key=choice.frame_key, afterword=choice.afterword
    )
