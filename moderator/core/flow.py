"""The ordinary run of a circle: stay with the speaker a moment, or pass the turn on."""

from collections import Counter

from companion.core.text.plain import words
from companion.core.understanding.subjects import starter_subjects, stems
from companion.core.vocabulary import EngagementLevel
from moderator.core import hooks
from moderator.core.assessments import Assessment, Hook
from moderator.core.balance import ahead, asked_by, invitations, willing
from moderator.core.checking import Checker
from moderator.core.plans import MovePlan
from moderator.core.state import Circle, Contribution
from moderator.core.timing import phase_of
from moderator.core.vocabulary import Depth, Phase, Role, Strategy

_DEPTHS = {
    EngagementLevel.LOW: Depth.CONCRETE,
    EngagementLevel.MEDIUM: Depth.GROUNDED,
    EngagementLevel.HIGH: Depth.REFLECTIVE,
}
# AI lines between two returns to an earlier moment, and between two lines by companions.
_HOOK_GAP, _COMPANION_GAP = 4, 4


def depth_for(circle: Circle, key: str) -> Depth:
    """By their own last turn. Someone who has not spoken, or said little, gets an easy question."""
    own = [line.assessment for line in circle.turns if line.speaker == key and line.assessment]
    if not own or own[-1].engagement.short or invitations(circle, key)[-1:] != ["answered"]:
        return Depth.CONCRETE
    return _DEPTHS[own[-1].engagement.level]


def carry_on(circle: Circle, last: Contribution | None, checker: Checker, companions: bool) -> MovePlan:
    queue = [member.key for member in willing(circle)]
    turn = last.assessment if last and last.is_turn else None
    if not queue or (turn and turn.concern == "quiet" and len(queue) == 1):
        return MovePlan(Strategy.AFFIRM if turn else Strategy.INVITE, "Nobody wants a question just now.", after=last)
    if (asked := asked_by(circle, last)) in queue:
        why = f"Another resident asked {circle.name_of(asked)} a question."
        return MovePlan(Strategy.BRIDGE, why, asked, last, depth_for(circle, asked))
    if last and turn and last.speaker in queue and (plan := _stay(circle, last, turn, queue, checker, companions)):
        return plan
    to = next((key for key in queue if not last or key != last.speaker), queue[0])
    if last and turn and turn.concern not in ("pass", "quiet") and last.speaker == queue[0]:
        # The turn is not passed to someone who is well ahead, unless this person is struggling.
        struggling = turn.engagement.has_confusion
        to = last.speaker if ahead(circle, to, of=last.speaker) and not struggling else to
    name, depth = circle.name_of(to), depth_for(circle, to)
    recent = [line.move.strategy for line in circle.lines if line.move]
    if phase_of(circle) is Phase.SYNTHESIS and Strategy.SYNTHESIS not in recent and len(circle.turns) > 2:
        return MovePlan(Strategy.SYNTHESIS, "Time is nearly up, so the threads are drawn together.", to, last, depth)
    earlier = [hook for hook in hooks.unused(circle, to) if checker.allows(hook.phrase)]
    fresh = [hook for hook in turn.hooks if hook.phrase and checker.allows(hook.phrase)] if turn else []
    if last and last.speaker != to and fresh and not _lately(circle, Strategy.BRIDGE, 1):
        theirs = (hook for hook in hooks.unused(circle, to, age=1) if checker.allows(hook.phrase))
        linked = next((hook for hook in theirs if _related(hook, fresh[0])), None)
        general = fresh[0].topic and not fresh[0].topic.startswith("the ") and fresh[0].sort != hooks.MENTION
        if linked or (general and not earlier):
            why = f"{name} is invited through a detail that {circle.name_of(last.speaker)} shared."
            return MovePlan(Strategy.BRIDGE, why, to, last, depth, linked)
    # Someone who has just offered a new detail is seldom turned back to an old one.
    flowing = bool(last and last.speaker == to and fresh)
    too_soon = flowing and (0 < len(recent) < _HOOK_GAP or depth is Depth.REFLECTIVE)
    if earlier and not too_soon and not _lately(circle, Strategy.MEMORY_HOOK, _HOOK_GAP * (1 + flowing)):
        return MovePlan(
            Strategy.MEMORY_HOOK, f"{name} is invited back to something they shared.", to, last, depth, earlier[0]
        )
    if companions and turn and not turn.concern and depth is not Depth.CONCRETE and (speaker := _due(circle)):
        why = f"{circle.name_of(speaker)} offers an opinion, and asks {name} for theirs."
        return MovePlan(Strategy.COMPANION, why, to, last, depth, speaker=speaker)
    if turn:
        return MovePlan(Strategy.AFFIRM, f"The turn is acknowledged, and {name} is next.", to, last, depth)
    return MovePlan(Strategy.INVITE, f"The floor is free, so {name} is invited.", to, last, depth)


def _stay(
    circle: Circle, last: Contribution, turn: Assessment, queue: list[str], checker: Checker, companions: bool
) -> MovePlan | None:
    """A second question for the same person, if they need an easier one or have more to tell."""
    name, engagement, alone = circle.name_of(last.speaker), turn.engagement, len(queue) == 1
    if turn.concern in ("pass", "quiet"):
        return None
    if turn.concern == "agreed":
        return MovePlan(
            Strategy.SIMPLIFY, f"{name} said yes, so the subject is taken up.", last.speaker, last, Depth.CONCRETE
        )
    called = next((one for one in circle.companions if words(one.name)[:1] == words(last.text)[:1]), None)
    if called and companions and not turn.hooks:
        return MovePlan(Strategy.COMPANION, f"{name} spoke to {called.name}.", last.speaker, last, speaker=called.key)
    moves = [line.move for line in circle.lines if line.move]
    again = [move.addressee for move in moves[-2:]] == [last.speaker] * 2
    taken = Counter(line.speaker for line in circle.turns)
    lead = taken[last.speaker] - min(taken[key] for key in queue)
    if engagement.level is EngagementLevel.LOW or (engagement.short and not _vivid(turn)):
        # Someone who has just managed an easy question is not pressed with another.
        managed = turn.concern in ("choice", "declined") and lead > 1
        if alone or not (again or managed or (lead > 2 and not engagement.has_confusion)):
            sign = "seems unsure" if engagement.has_confusion else "said little"
            why = f"{name} {sign}, so the next question is an easy one."
            return MovePlan(Strategy.SIMPLIFY, why, last.speaker, last, Depth.CONCRETE)
        return None
    told = any(hook.sort != hooks.MENTION and checker.allows(hook.phrase) for hook in turn.hooks)
    if not alone and told and moves and not again and lead <= 1 and engagement.level is EngagementLevel.HIGH:
        return MovePlan(Strategy.AFFIRM, f"{name} has more to tell.", last.speaker, last, Depth.REFLECTIVE)
    return None


def _vivid(turn: Assessment) -> bool:
    """ "The roses smelled sweet" is short, but is no sign of struggling."""
    return any(hook.sort != hooks.MENTION for hook in turn.hooks)


def _related(one: Hook, other: Hook) -> bool:
    if one.topic and stems(one.topic) == stems(other.topic):
        return True
    if one.sort == other.sort and one.sort not in ("thing", "story", "activity"):
        return True
    return any(s.is_named_in(one.phrase) and s.is_named_in(other.phrase) for s in starter_subjects().values())


def _lately(circle: Circle, strategy: Strategy, lines: int) -> bool:
    return strategy in [line.move.strategy for line in circle.lines if line.move][-lines:]


def _due(circle: Circle) -> str:
    """A companion speaks in the moderator's place, so that it never takes a resident's turn."""
    voices = [line for line in circle.lines if line.role is not Role.RESIDENT]
    if len(voices) < 2 or any(line.role is Role.COMPANION for line in voices[-_COMPANION_GAP:]):
        return ""
    spoken = Counter(line.speaker for line in voices)
    return min((one.key for one in circle.companions), key=lambda key: spoken[key], default="")
