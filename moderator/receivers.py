"""What a resident's call, leaving or erasure means for circles."""

from typing import Any

from django.db.models.signals import post_delete, pre_delete
from django.dispatch import receiver

from companion.alerts.whereabouts import resident_sought
from companion.models import Conversation, Resident, Turn
from companion.signals import resident_left
from moderator.actions import leave_circles
from moderator.models import Circle, Member


@receiver(resident_left)
def leave_with_the_resident(resident: Resident, **details: Any) -> None:
    leave_circles(resident=resident)


@receiver(resident_sought)
def place_of_their_circle(resident: Resident, **details: Any) -> str | None:
    under_way = (Circle.State.RUNNING, Circle.State.PAUSED)
    seats = resident.circle_places.filter(state=Member.State.PRESENT, circle__state__in=under_way)
    return seats.exclude(circle__place="").values_list("circle__place", flat=True).last()


@receiver(pre_delete, sender=Resident)
def erase_what_was_said_back(instance: Resident, **details: Any) -> None:
    """Any AI line may name them or build on their words. Other residents' own turns stay."""
    theirs = Turn.objects.filter(conversation__circle__members__resident=instance, resident=None)
    theirs.exclude(conversation__circle__members__resident__legal_hold=True).delete()


@receiver(post_delete, sender=Member)
def drop_an_empty_circle(instance: Member, **details: Any) -> None:
    Conversation.objects.filter(circle=instance.circle_id, circle__members=None).delete()
