"""Who has had the floor, and who should be offered it next."""

from collections import Counter
from functools import lru_cache
from typing import Literal

from companion.core.text.plain import words
from moderator.core.state import Circle, Contribution, Member
from moderator.core.vocabulary import Role

Outcome = Literal["answered", "passed", "unanswered", "open"]

_RUNNING, _OF_LAST, _LAST = 3, 4, 5
_INVITATIONS = 2
# Others' turns before someone who passed, or did not answer, is asked again.
_REST = 2
# A lead of this many turns is worth correcting.
_AHEAD = 3


def addressee(circle: Circle, line: Contribution) -> str:
    """Whom an AI line invited. For a line from another program, that is the last resident whom its question names."""
    if line.move or line.role is Role.RESIDENT or "?" not in line.text:
        return line.move.addressee if line.move else ""
    return _named_last(line.text, circle.members)


def asked_by(circle: Circle, line: Contribution | None) -> str:
    """The other resident to whom a resident put a question by name."""
    if not (line and line.assessment and "?" in line.text) or line.assessment.engagement.has_confusion:
        return ""
    others = tuple(member for member in circle.present if member.key != line.speaker)
    return "" if line.assessment.private else _named_last(line.text, others)


@lru_cache(maxsize=1024)
def _named_last(text: str, members: tuple[Member, ...]) -> str:
    names = {" ".join(words(member.name)[:1]): member.key for member in members}
    return next((names[word] for word in reversed(words(text)) if word in names and word not in ("a", "i")), "")


def invitations(circle: Circle, key: str) -> list[Outcome]:
    """What came of each invitation, with an "answered" for every turn that they took unasked."""
    outcomes: list[Outcome] = []
    talked_over, excused = False, 0
    for line in circle.lines:
        waiting = outcomes[-1:] == ["open"]
        if line.role is Role.RESIDENT and line.speaker == key:
            outcomes[len(outcomes) - waiting :] = ["passed" if line.passed else "answered"]
            excused = 0
        elif line.role is Role.RESIDENT:
            talked_over = True
        else:
            if waiting:
                # Someone who was talked over did not decline, but nor can they be asked for ever.
                excuse = talked_over and excused < _INVITATIONS and "answered" in outcomes
                outcomes[-1:] = [] if excuse else ["unanswered"]
                excused += excuse
            talked_over = False
            if addressee(circle, line) == key:
                outcomes.append("open")
    return outcomes


def listening(circle: Circle, member: Member) -> bool:
    """Whether they are to be left in peace, until they speak again."""
    own = [line.assessment for line in circle.turns if line.speaker == member.key and line.assessment]
    if own and (own[-1].tier.alerts or own[-1].restricted or own[-1].during_a_call or own[-1].concern == "goodbye"):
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

    def place(member: Member) -> tuple[int, int]:
        last = max(latest.get(member.key, -1), asked.get(member.key, -1))
        since = sum(line.is_turn for line in circle.lines[last + 1 :])
        outcome = invitations(circle, member.key)[-1:]
        declined = outcome in (["passed"], ["unanswered"]) or (outcome == ["open"] and not since)
        return taken[member.key] + _AHEAD * (declined and since < _REST), last

    return sorted((member for member in circle.present if not listening(circle, member)), key=place)


def ahead(circle: Circle, key: str, of: str) -> bool:
    taken = Counter(line.speaker for line in circle.turns)
    return taken[key] - taken[of] >= _AHEAD


def uneven(circle: Circle) -> bool:
    """Whether someone who wants to take part has fallen behind."""
    return any(ahead(circle, one.key, of=next_up.key) for next_up in willing(circle)[:1] for one in circle.present)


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
