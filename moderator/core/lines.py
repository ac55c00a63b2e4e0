"""Putting a plan into words that pass the check."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from moderator.core.affirming import leads
from moderator.core.checking import Checker
from moderator.core.closing import closings
from moderator.core.moves import Move
from moderator.core.plans import MovePlan
from moderator.core.prompts import Ask, asks
from moderator.core.state import Circle
from moderator.core.vocabulary import Role, Strategy
from moderator.core.voice import PHRASES, Voice, mid_sentence

Draft = tuple[Move, tuple[str, ...]]
_QUESTIONS_TRIED = 3


def worded(move: Move, plan: MovePlan, circle: Circle, checker: Checker) -> Move:
    voice = Voice(circle)
    kind = move.strategy.value if move.strategy in (Strategy.SAFETY, Strategy.CLOSING) else "other"
    resorts = [replace(move, text=text) for text in voice.phrases(f"last_resort.{kind}")]
    for draft, facts in chain(_drafts(move, plan, voice, checker), ((resort, ()) for resort in resorts)):
        if not checker.fault(draft.text, move.strategy, facts):
            return draft
    # Avoided topics have ruled out even words that are about nothing.
    return resorts[0]


def _drafts(move: Move, plan: MovePlan, voice: Voice, checker: Checker) -> Iterator[Draft]:
    if plan.strategy is Strategy.SAFETY:
        turn = plan.after.assessment if plan.after else None
        # After a safeguarding disclosure, even a call for staff could tell the wrong person something.
        calling = turn and turn.tier.alerts and not turn.restricted
        for text in voice.phrases("safety.calling" if calling else "safety.pause"):
            yield replace(move, text=text), tuple(PHRASES["safety"]["facts"]) if calling else ()
    elif plan.strategy is Strategy.CLOSING:
        for text, used in closings(plan, voice, checker):
            yield replace(move, text=text, hooks_used=used), ()
    else:
        yield from _invitations(move, plan, voice, checker)


def _invitations(move: Move, plan: MovePlan, voice: Voice, checker: Checker) -> Iterator[Draft]:
    openings = leads(plan, voice, checker)
    sound = (ask for ask in asks(plan, voice, checker) if not checker.fault(_alone(ask), plan.strategy, ask.facts))
    tried = list(islice(sound, _QUESTIONS_TRIED))
    # A lead is given up only when no question will go with it, and never for someone who is upset.
    for group in (openings[:-1], openings[-1:] if plan.strategy is not Strategy.COMFORT_PIVOT else ()):
        for ask in tried:
            for lead in _picked(ask, plan, voice) or group:
                text = " ".join(
                    filter(None, (_sparing(lead, ask, plan, voice), ask.remark, _put(ask, plan, voice, lead)))
                )
                used = ((plan.to, ask.hook.phrase),) if ask.hook else ()
                draft = replace(move, text=text, question=ask.question, tap_replies=ask.taps, hooks_used=used)
                yield (
                    replace(draft, comfort_topic=ask.comfort_topic, topic=ask.topic),
                    (*ask.facts, *_known(plan, voice)),
                )
    for lead in openings:
        yield replace(move, text=f"{lead} {voice.phrases('lead.listening')[0]}".strip()), ()


def _picked(ask: Ask, plan: MovePlan, voice: Voice) -> list[str]:
    """A choice is not named twice in one breath."""
    turn = plan.after.assessment if plan.after and plan.after.speaker == plan.to else None
    repeats = turn and turn.concern == "choice" and ask.topic and not ask.preface
    return voice.phrases("lead.picked", name=voice.name(plan.to)) if repeats else []


def _alone(ask: Ask) -> str:
    return " ".join(filter(None, (ask.remark, ask.preface, ask.question)))


def _known(plan: MovePlan, voice: Voice) -> tuple[str, ...]:
    return (voice.circle.theme.introduction,) if plan.strategy is Strategy.OPENING else ()


def _sparing(lead: str, ask: Ask, plan: MovePlan, voice: Voice) -> str:
    """Without their name if it is about to be said, or has just been said to a person on their own."""
    name = voice.name(plan.to)
    before = [line.text for line in voice.circle.lines if line.role is not Role.RESIDENT][-1:]
    just_said = (
        len(voice.circle.present) == 1 and plan.strategy is not Strategy.COMFORT_PIVOT and name in "".join(before)
    )
    if ask.preface or just_said:
        return lead.replace(f", {name}.", ".").replace(f", {name},", ",")
    return lead


def _put(ask: Ask, plan: MovePlan, voice: Voice, lead: str) -> str:
    """The question, with the name of whoever it is for unless that is plain already."""
    if ask.preface:
        return f"{ask.preface} {ask.question}"
    name = voice.name(plan.to)
    alone = len(voice.circle.present) == 1 and voice.circle.member(plan.to) and plan.strategy is not Strategy.REBALANCE
    same = plan.after and plan.after.speaker == plan.to and plan.strategy is not Strategy.REBALANCE
    if not name or (lead and (alone or (same and name in lead))):
        return ask.question
    path = (
        "turn.quieter" if plan.strategy is Strategy.REBALANCE else "turn.plain" if same or ask.remark else "turn.next"
    )
    if plan.strategy is Strategy.OPENING:
        path = "turn.first"
    return voice.phrases(path, name=name, question=mid_sentence(ask.question))[0]
