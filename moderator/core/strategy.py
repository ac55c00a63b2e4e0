"""Choosing the next move: safety, then feelings, then fairness, then interest."""

from companion.core.ports import Embedder
from companion.core.tiers import Tier
from companion.core.vocabulary import EngagementLevel
from moderator.core.balance import addressee, dominant, willing
from moderator.core.checking import Checker
from moderator.core.flow import carry_on, depth_for
from moderator.core.lines import worded
from moderator.core.moves import FacilitatorRequest, Move, Reasoning
from moderator.core.plans import MovePlan
from moderator.core.state import Circle, Contribution
from moderator.core.timing import phase_of, seconds_left
from moderator.core.vocabulary import Depth, Phase, Role, Strategy

_UNASKED = FacilitatorRequest()
# After an emergency, this many of the person's turns get no ordinary question.
_STILL_URGENT = 3
_FEWEST_TRIES = 4
_RECENT = 3


def decide(circle: Circle, request: FacilitatorRequest = _UNASKED, embedder: Embedder | None = None) -> Move:
    """The same circle always gives the same move. With `embedder`, avoided topics are also known by their meaning."""
    checker = Checker(circle, embedder)
    unanswered = _since_moderator(circle)
    plan = _safety(circle, unanswered) or _requested(circle, request, unanswered) or _comfort(circle, unanswered)
    if not plan:
        last = _to_answer(circle, unanswered)
        rebalancing = _rebalancing(circle, last)
        seconds, invited = seconds_left(circle)
        # A confused person is not kept waiting, and a long run is not given room to grow.
        if seconds and not (request.speak or _confused(last) or (last and rebalancing and not invited)):
            why = f"Waiting for {circle.name_of(invited) or 'anyone who wants to speak'}."
            reasoning = _reasoning(circle, MovePlan(Strategy.WAIT, why))
            return Move(Role.RESIDENT, Strategy.WAIT, phase_of(circle), reasoning, "", invited, wait_seconds=seconds)
        plan = (
            (None if request.speak else _ending(circle) or _companion_asked(circle))
            or _opening(circle)
            or rebalancing
            or carry_on(circle, last, checker, companions=not request.speak)
        )
    phase = Phase.CLOSING if plan.strategy is Strategy.CLOSING else phase_of(circle)
    role = Role.COMPANION if plan.speaker else Role.MODERATOR
    move = Move(role, plan.strategy, phase, _reasoning(circle, plan), plan.speaker, plan.to)
    return worded(move, plan, circle, checker)


def _reasoning(circle: Circle, plan: MovePlan) -> Reasoning:
    since = next((count for count, line in enumerate(reversed(circle.lines)) if line.is_turn), len(circle.lines))
    last = circle.turns[-1].assessment if circle.turns else None
    level = last.engagement.level if last else EngagementLevel.MEDIUM
    return Reasoning(level, plan.strategy is Strategy.REBALANCE, since, plan.explanation)


def _since_moderator(circle: Circle) -> list[Contribution]:
    """Residents' lines that have had no answer. Another program's companion does not count as one."""
    lines: list[Contribution] = []
    for line in circle.lines:
        if line.role is Role.RESIDENT:
            lines.append(line)
        elif line.move or line.role is Role.MODERATOR:
            lines = []
    return lines


def _current(unanswered: list[Contribution]) -> list[Contribution]:
    """Each recent speaker's latest words, the newest first."""
    latest = {line.speaker: line for line in unanswered[-_RECENT:]}
    return [line for line in reversed(unanswered[-_RECENT:]) if latest[line.speaker] is line]


def _confused(line: Contribution | None) -> bool:
    return bool(line and line.assessment and line.assessment.engagement.has_confusion)


def _to_answer(circle: Circle, unanswered: list[Contribution]) -> Contribution | None:
    """When several have spoken: someone who is lost, then the person who was asked, then the latest."""
    asked = next((line.move.addressee for line in reversed(circle.lines) if line.move), "")
    if not asked:
        return unanswered[-1] if unanswered else None
    return min(_current(unanswered), key=lambda line: (not _confused(line), line.speaker != asked), default=None)


def _safety(circle: Circle, unanswered: list[Contribution]) -> MovePlan | None:
    for line in reversed(unanswered):
        own = [turn.assessment for turn in circle.turns if turn.speaker == line.speaker and turn.assessment]
        urgent = any(turn.tier is Tier.IMMEDIATE for turn in own[-_STILL_URGENT:])
        if line.assessment and (line.assessment.at_risk or urgent):
            who = circle.name_of(line.speaker) or "Somebody"
            why = f"{who} may need someone, so the talk pauses. The group is not told why."
            return MovePlan(Strategy.SAFETY, why, after=line)
    return None


def _requested(circle: Circle, request: FacilitatorRequest, unanswered: list[Contribution]) -> MovePlan | None:
    last = unanswered[-1] if unanswered else None
    if request.close:
        return MovePlan(Strategy.CLOSING, "The facilitator ended the circle.", after=last)
    reachable = [one.key for one in circle.present] + [one.key for one in circle.companions]
    to = request.call_on if request.call_on in reachable else ""
    if request.rebalance and not to:
        quieter = _quieter(circle, dominant(circle) or (last.speaker if last else ""))
        to = quieter or next((one.key for one in circle.companions), "")
    if request.rebalance and to:
        why = f"The facilitator asked for a quieter voice, so {circle.name_of(to)} is invited."
        return MovePlan(Strategy.REBALANCE, why, to, last, depth_for(circle, to))
    if to:
        return MovePlan(
            Strategy.INVITE, f"The facilitator called on {circle.name_of(to)}.", to, last, depth_for(circle, to)
        )
    return None


def _comfort(circle: Circle, unanswered: list[Contribution]) -> MovePlan | None:
    for line in _current(unanswered):
        member = circle.member(line.speaker)
        if member and member.present and line.assessment and line.assessment.engagement.has_distress:
            why = f"{member.name} seems upset, so the feeling is acknowledged before a comfort topic is offered."
            return MovePlan(Strategy.COMFORT_PIVOT, why, member.key, line, Depth.CONCRETE)
    return None


def _ending(circle: Circle) -> MovePlan | None:
    last = circle.lines[-1] if circle.lines and circle.lines[-1].is_turn else None
    if phase_of(circle) is Phase.CLOSING:
        return MovePlan(Strategy.CLOSING, "The planned time is up.", after=last)
    tries = max(_FEWEST_TRIES, len(circle.present) + 1)
    unheard = sum(line.move is not None for line in circle.lines[-tries:]) == tries
    if unheard or not willing(circle):
        return MovePlan(Strategy.CLOSING, "Nobody is taking a turn, so the circle winds down.", after=last)
    return None


def _companion_asked(circle: Circle) -> MovePlan | None:
    asked = addressee(circle, circle.lines[-1]) if circle.lines else ""
    if asked in (one.key for one in circle.companions):
        to = _quieter(circle, "")
        why = f"{circle.name_of(asked)} was asked, and hands the turn back to a resident."
        return MovePlan(Strategy.COMPANION, why, to, depth=depth_for(circle, to), speaker=asked)
    return None


def _opening(circle: Circle) -> MovePlan | None:
    if circle.turns or dominant(circle) or any(line.role is Role.MODERATOR for line in circle.lines):
        return None
    return MovePlan(
        Strategy.OPENING, "Everyone is welcomed, with an easy question.", _quieter(circle, ""), None, Depth.CONCRETE
    )


def _rebalancing(circle: Circle, last: Contribution | None) -> MovePlan | None:
    holder = dominant(circle)
    latest = circle.lines[-1] if circle.lines else None
    # It is said once, straight after their turn, and not to someone who is only asking what was meant.
    if not latest or latest.role is Role.MODERATOR or not holder or not (to := _quieter(circle, holder)):
        return None
    if (to == latest.speaker and last) or _confused(last):
        return None
    why = f"{circle.name_of(holder)} has had most of the recent turns, so {circle.name_of(to)} is invited."
    return MovePlan(Strategy.REBALANCE, why, to, last, depth_for(circle, to))


def _quieter(circle: Circle, than: str) -> str:
    return next((member.key for member in willing(circle) if member.key != than), "")
