"""Who has had the floor, and who should be offered it next."""

from collections import Counter
from typing import Literal

from companion.core.text import words
from moderator.core.state import Circle, Line, Member
from moderator.core.vocabulary import Role

Outcome = Literal["answered", "passed", "unanswered", "open"]

_RUNNING, _OF_LAST, _LAST = 3, 4, 5
_INVITATIONS = 2
# Others' turns before someone who passed, or did not answer, is asked again.
_REST = 3


def addressee(circle: Circle, line: Line) -> str:
    """Whom an AI line invited. For a line from another program, that is the last resident whom its question names."""
    if line.move or line.role is Role.RESIDENT or "?" not in line.text:
        return line.move.addressee if line.move else ""
    names = {" ".join(words(member.name)[:1]): member.key for member in circle.members}
    return next((names[word] for word in reversed(words(line.text)) if word in names and word not in ("a", "i")), "")


def invitations(circle: Circle, key: str) -> list[Outcome]:
    """What came of each invitation, with an "answered" for every turn that they took unasked."""
    outcomes: list[Outcome] = []
    talked_over = False
    for line in circle.lines:
        waiting = outcomes[-1:] == ["open"]
        if line.role is Role.RESIDENT and line.speaker == key:
            outcomes[len(outcomes) - waiting :] = ["passed" if line.passed else "answered"]
        elif line.role is Role.RESIDENT:
            talked_over = True
        else:
            if waiting:
                # Someone who was talked over did not decline, but nor can they be asked for ever.
                outcomes[-1:] = [] if talked_over and _asked_since_speaking(circle, key, line) < 2 else ["unanswered"]
            talked_over = False
            if addressee(circle, line) == key:
                outcomes.append("open")
    return outcomes


def _asked_since_speaking(circle: Circle, key: str, until: Line) -> int:
    count = 0
    for line in circle.lines:
        if line is until:
            break
        count = 0 if line.speaker == key else count + (addressee(circle, line) == key)
    return count


def listening(circle: Circle, member: Member) -> bool:
    """Whether they are to be left in peace, until they speak again."""
    own = [line.assessment for line in circle.turns if line.speaker == member.key and line.assessment]
    if own and (own[-1].tier.alerts or own[-1].restricted or own[-1].concern == "goodbye"):
        return True
    outcomes = invitations(circle, member.key)
    if outcomes[-1:] == ["open"] and circle.lines[-1].role is Role.RESIDENT:
        outcomes.pop()
    return len(outcomes) >= _INVITATIONS and "answered" not in outcomes[-_INVITATIONS:]


def willing(circle: Circle) -> list[Member]:
    """Those who may be invited, the most overdue first."""
    taken = Counter(line.speaker for line in circle.turns)
    latest = {line.speaker or "": index for index, line in enumerate(circle.lines)}
    asked = {addressee(circle, line): index for index, line in enumerate(circle.lines)}

    def place(member: Member) -> tuple[bool, int, int]:
        last = max(latest.get(member.key, -1), asked.get(member.key, -1))
        since = sum(line.is_turn for line in circle.lines[last + 1 :])
        outcome = invitations(circle, member.key)[-1:]
        declined = outcome in (["passed"], ["unanswered"]) or (outcome == ["open"] and not since)
        return declined and since < _REST, taken[member.key], last

    return sorted((member for member in circle.present if not listening(circle, member)), key=place)


def dominant(circle: Circle) -> str:
    """The key of a resident or companion with three turns running, or four of the last five."""
    speakers = [line.speaker for line in circle.lines if line.role is not Role.MODERATOR and not line.passed]
    if len(speakers) >= _RUNNING and len(set(speakers[-_RUNNING:])) == 1:
        return speakers[-1]
    return next((key for key, count in Counter(speakers[-_LAST:]).items() if count >= _OF_LAST), "")


def room_for_ai(circle: Circle, extra: int) -> bool:
    """Whether `extra` more AI lines, and then the closing, would keep the AI voices within their share."""
    limit = 0.6 if len(circle.present) == 1 else 0.5
    spoken = sum(line.role is not Role.RESIDENT for line in circle.lines) + extra + 1
    return spoken <= limit * (spoken + len(circle.turns) + 1)
