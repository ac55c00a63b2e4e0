"""Where a circle has got to, and how long to leave the floor to the residents."""

from moderator.core.balance import addressee, room_for_ai, uneven
from moderator.core.state import Circle, Contribution
from moderator.core.vocabulary import Phase, Role, Strategy

# In seconds.
_A_WORD, _TO_ANSWER, _AFTER_SAFETY = 0.4, 25.0, 60.0
_BEAT, _OPEN_FLOOR = 2.0, 6.0
_PHASES = ((1.0, Phase.CLOSING), (0.85, Phase.SYNTHESIS), (0.4, Phase.DEEPENING))
# A brisk circle deepens after this many turns each, whatever the clock says.
_TURNS_TO_DEEPEN = 4


def phase_of(circle: Circle) -> Phase:
    if not circle.lines:
        return Phase.OPENING
    run = (circle.now - circle.lines[0].at).total_seconds() - circle.paused_seconds
    if by_clock := next((phase for start, phase in _PHASES if run >= start * circle.minutes * 60), None):
        return by_clock
    if len(circle.turns) < len(circle.present):
        return Phase.OPENING
    return Phase.DEEPENING if len(circle.turns) >= _TURNS_TO_DEEPEN * len(circle.present) else Phase.EXPLORATION


def seconds_left(circle: Circle) -> tuple[float, str]:
    """How much longer to wait, and for whom. An invitation stays open though someone else has spoken."""
    if not circle.lines or not circle.present:
        return 0.0, ""
    last = circle.lines[-1]
    index = max((at for at, line in enumerate(circle.lines) if line.role is not Role.RESIDENT), default=0)
    asking = circle.lines[index]
    invited = addressee(circle, asking)
    member = circle.member(invited)
    meaning = _A_WORD * len(asking.text.split())
    if last.role is not Role.RESIDENT:
        if last.move and last.move.strategy is Strategy.SAFETY:
            return _left(circle, last, _AFTER_SAFETY), ""
        # A companion that was asked, or a member who has left, needs no time to think.
        answerable = member.present if member else not invited
        return _left(circle, last, meaning + _TO_ANSWER * answerable), invited
    if member and member.present and all(line.speaker != invited for line in circle.lines[index:]):
        return _left(circle, asking, meaning + _TO_ANSWER), invited
    # An open floor goes to whoever is quickest, so it is not left open while someone is behind.
    if len(circle.present) == 1 or last.passed or uneven(circle):
        return 0.0, ""
    # When the AI voices have had their share, residents get longer to answer one another.
    return _left(circle, last, _BEAT if room_for_ai(circle, 1) else _OPEN_FLOOR), ""


def _left(circle: Circle, since: Contribution, seconds: float) -> float:
    start = max(since.at, circle.resumed_at or since.at)
    return max(0.0, seconds * circle.patience - (circle.now - start).total_seconds())
