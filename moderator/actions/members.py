"""What a resident does about a circle, and what staff say of it afterwards."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from companion.models import Resident
from moderator.actions.circles import finish, hold, next_theme_for, plan_circle, start_circle, stir
from moderator.models import Circle, Member

LONE_MINUTES = 15


@transaction.atomic
def join(*, member: Member) -> None:
    circle = hold(member.circle)
    if not circle.is_over:
        for other in member.resident.circle_places.filter(watching=True).exclude(pk=member.pk):
            leave(member=other)
        Member.objects.filter(pk=member.pk).update(state=Member.State.PRESENT, watching=True)
        stir(circle, timezone.now())


@transaction.atomic
def leave(*, member: Member) -> None:
    """Also declines an invitation, and puts away a circle that has ended."""
    circle, now = hold(member.circle), timezone.now()
    member.refresh_from_db()
    member.watching = False
    if not circle.is_over:
        member.state = Member.State.DECLINED if member.state == Member.State.INVITED else Member.State.LEFT
    member.save()
    expected = [Member.State.PRESENT] + [Member.State.INVITED] * (circle.state == Circle.State.GATHERING)
    if circle.is_over or circle.members.filter(state__in=expected).exists():
        stir(circle, now)
    else:
        finish(circle, now)


def leave_circles(*, resident: Resident) -> None:
    expected = (Member.State.INVITED, Member.State.PRESENT)
    for member in resident.circle_places.filter(state__in=expected, circle__ended_at=None):
        leave(member=member)


@transaction.atomic
def start_alone(*, resident: Resident) -> None:
    """A circle with the AI companions. A second press changes nothing."""
    Resident.objects.select_for_update().only("pk").get(pk=resident.pk)
    theme = next_theme_for(resident)
    if theme and resident.chat_on and not resident.circle_places.filter(watching=True, circle__ended_at=None).exists():
        circle = plan_circle(theme=theme, residents=[resident], actor=None, minutes=LONE_MINUTES)
        join(member=circle.members.get())
        start_circle(circle=circle)


def give_feedback(*, member: Member, topic: str, helped: bool, actor: Any) -> None:
    verdict = {"helped": helped, "given_by": actor, "given_at": timezone.now()}
    member.feedback.update_or_create(topic=topic, defaults=verdict)
