"""An alert's timeline: adding an event to it, and finding the calls that a screen had not yet shown."""

import logging
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Max

from companion.models import Alert, AlertEvent
from companion.runtime import nudges

Kind = AlertEvent.Kind

logger = logging.getLogger("clara.alerts")


def record_event(alert: Alert, kind: str, now: datetime, **details: Any) -> None:
    """Also saves the alert, and tells every screen that shows it."""
    alert.save()
    step = AlertEvent.objects.create(alert=alert, kind=kind, at=now, **details)
    nudges.alert_changed(alert.resident_id)
    # No resident and no category: a log is read by people who may not know either.
    fields = {"event": f"alert_{kind}", "alert": alert.pk, "tier": alert.tier, "ring": alert.ring}
    transaction.on_commit(lambda: logger.info("Alert %s: %s", alert.pk, kind, extra={**fields, "staff": step.actor_id}))


def shown_alerts(episode: list[Alert], seen: int | None) -> list[Alert]:
    """The alerts that were on a screen whose latest call had the id `seen`."""
    if seen is None:
        return episode
    raised_since = AlertEvent.objects.filter(alert__in=episode, kind=Kind.RAISED, pk__gt=seen)
    unseen = set(raised_since.values_list("alert", flat=True))
    return [alert for alert in episode if alert.pk not in unseen]


def has_unseen_call(episode: list[Alert], seen: int | None) -> bool:
    """A program that does not say what it has seen is taken to know of the calls up to the latest answer."""
    steps = AlertEvent.objects.filter(alert__in=episode)
    if seen is None:
        answers = steps.filter(kind__in=(Kind.ACKNOWLEDGED, Kind.ATTENDED, Kind.LEAD_ANSWERED), undone=False)
        seen = answers.aggregate(latest=Max("pk"))["latest"]
    return seen is not None and steps.filter(kind__in=AlertEvent.CALLS, pk__gt=seen).exists()
