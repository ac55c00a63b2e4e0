"""Adding to a circle's transcript."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from companion.core.vocabulary import Source
from companion.models import Turn
from moderator.actions import finish, hold, wake_circle
from moderator.core.assessments import Assessment
from moderator.core.companions import companion_named
from moderator.core.moves import Move
from moderator.core.vocabulary import Role, Strategy
from moderator.models import Circle, Line, Member


@transaction.atomic
def record_words(*, circle: Circle, member: Member | None, turn: Turn, assessment: Assessment | None) -> Line:
    """Makes a stored turn a line of the circle, once however often it is sent."""
    circle = hold(circle)
    notes = {"circle": circle, "member": member, "at": turn.at, "assessment": assessment and assessment.as_json()}
    line, created = Line.objects.get_or_create(turn=turn, defaults=notes)
    if created:
        wake_circle(circle, turn.at)
    return line


@transaction.atomic
def record_pass(*, member: Member) -> None:
    circle, now = hold(member.circle), timezone.now()
    last = circle.lines.last()
    pressed_twice = last and last.member_id == member.pk and last.turn_id is None
    if circle.state == Circle.State.RUNNING and not pressed_twice:
        circle.lines.create(member=member, at=now)
        wake_circle(circle, now)


@transaction.atomic
def record_move(*, circle: Circle, move: Move, written: str | None, now: datetime, trace: dict | None = None) -> bool:
    """False, with nothing stored, if the circle has changed since `circle` was read: the move is out of date."""
    current = hold(circle)
    if current.version != circle.version:
        return False
    if move.waits:
        Circle.objects.filter(pk=circle.pk).update(next_move_at=now + timedelta(seconds=move.wait_seconds), request={})
        return True
    turn = Turn.objects.create(
        conversation_id=circle.conversation_id,
        speaker=move.role.value,
        speaker_name=_name(circle, move.speaker) if move.role is Role.COMPANION else "Clara",
        text=written or move.text,
        at=now,
        source=(Source.MODEL if written else Source.BANK).value,
        trace=trace or {},
    )
    current.lines.create(turn=turn, at=now, move=move.as_json())
    if move.ends:
        finish(current, now)
        return True
    # Safety went first, so the facilitator's wish still stands.
    if move.strategy is not Strategy.SAFETY:
        current.request = {}
    wake_circle(current, now)
    return True


def record_reassessment(*, line: Line, assessment: Assessment) -> None:
    Line.objects.filter(pk=line.pk).update(assessment=assessment.as_json(), reassessed=True)


def claim_due_circles(*, now: datetime, lease: timedelta) -> list[int]:
    """Only one worker at a time pays for a model call. The version, not this lease, is what stops a doubled line."""
    due = Circle.objects.filter(Q(held_until=None) | Q(held_until__lte=now), next_move_at__lte=now).order_by()
    return [pk for pk in list(due.values_list("pk", flat=True)) if due.filter(pk=pk).update(held_until=now + lease)]


def release(*, circle_id: int) -> None:
    Circle.objects.filter(pk=circle_id).update(held_until=None)


@transaction.atomic
def end_if_forgotten(*, circle: Circle, now: datetime) -> None:
    circle = hold(circle)
    if circle.state != Circle.State.RUNNING and circle.next_move_at and circle.next_move_at <= now:
        finish(circle, now)


def _name(circle: Circle, key: str) -> str:
    return next(name for name in circle.companions if companion_named(name).key == key)
