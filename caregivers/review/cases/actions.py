"""Marking a message as a missed call, and taking a case out of the home's tests."""

from django.db import transaction
from django.utils import timezone

from caregivers import audit
from caregivers.models import User
from caregivers.models.screening import MissedTurn, RetiredCase
from companion.alerts.actions import raise_alert
from companion.alerts.restriction import restrict_from
from companion.alerts.whereabouts import whereabouts
from companion.core.tiers import SAFEGUARDING, Category
from companion.models import Alert, Turn


@transaction.atomic
def mark_missed(*, turn: Turn, category: Category, raise_now: bool, actor: User) -> Alert | None:
    """A disclosure is restricted from here on, so it always raises its alert: hidden and untold, it would be lost."""
    assert turn.resident, "only a resident's own message can be a missed call"
    now = timezone.now()
    MissedTurn.objects.update_or_create(
        turn=turn, defaults={"category": category.value, "marked_by": actor, "marked_at": now}
    )
    RetiredCase.objects.filter(turn=turn).delete()
    audit.changed(actor, "message marked as a missed call", turn.resident)
    if category in SAFEGUARDING:
        restrict_from(turn=turn)
    elif not raise_now:
        return None
    origin = whereabouts(turn.resident)
    return raise_alert(resident=turn.resident, category=category, tier=category.tier, turn=turn, now=now, origin=origin)


@transaction.atomic
def retire_case(*, turn: Turn, actor: User) -> None:
    RetiredCase.objects.get_or_create(turn=turn, defaults={"retired_by": actor})
    audit.changed(actor, "test case removed", turn.resident)
