"""What staff have lately done about one person's alerts."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef

from companion.models import Alert, AlertEvent

Kind = AlertEvent.Kind

UNDO_WITHIN = timedelta(minutes=5)
# These leave an alert's state as the step left it. Any other event makes that step too late to undo.
_NO_BAR_TO_UNDO = (Kind.DELIVERED, Kind.REPEATED, Kind.LEAD_CALLED, Kind.RELEASED)


def undoable_steps(alert: Alert, actor: Any, now: datetime) -> list[AlertEvent]:
    """This person's latest step on the episode, as one event for each alert, unless it can no longer be undone."""
    later = AlertEvent.objects.filter(alert=OuterRef("alert"), pk__gt=OuterRef("pk")).exclude(kind__in=_NO_BAR_TO_UNDO)
    recent = list(
        AlertEvent.objects.filter(
            alert__in=alert.same_person(), actor=actor, before__isnull=False, at__gt=now - UNDO_WITHIN
        )
        .filter(~Exists(later))
        .select_related("alert")
        .order_by("-pk")
    )
    steps = [step for step in recent if step.at == recent[0].at]
    # A step on a later episode is not this alert's to undo.
    return steps if alert.resolved_at is None or any(step.alert == alert for step in steps) else []
