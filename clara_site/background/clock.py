"""Every stored time that must move when the clock is set back. A new deadline, lease or heartbeat belongs here.

Times that a person chose or signed, and the audit log, stay as they were written.
"""

import logging
from datetime import datetime, timedelta
from typing import Any

from axes.models import AccessAttempt
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db.models import F, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from caregivers import audit
from caregivers.accounts.queries import ACTIVE_AT
from caregivers.assistant.models.library import Document
from caregivers.assistant.models.reports import Report
from caregivers.models import Delivery, User
from caregivers.models.admission import RosterUpload
from companion.knowledge.situation import HISTORY_AGE
from companion.models import Alert, AlertEvent, Check, Conversation, Device, PairingCode, PairingFailure, Resident, Turn
from companion.runtime import nudges
from companion.signals import clock_set_back
from moderator.models import Circle, Line

logger = logging.getLogger(__name__)

# Rows, and the columns of theirs to move.
Times = tuple[QuerySet[Any], list[str]]

# A longer step is a clock that has lost its date, and moving records that far could have them purged as old.
LONGEST_STEP_FOR_RECORDS = timedelta(days=1)


@receiver(clock_set_back)
def move_stored_times(by: timedelta, **details: Any) -> None:
    now = timezone.now()
    records = _recent_records(since=now - HISTORY_AGE) if by <= LONGEST_STEP_FOR_RECORDS else []
    for rows, columns in [*_timers(now), *records]:
        rows.update(**{column: F(column) - by for column in columns})
    _move_idle_timers(by)
    moved = "timers, and recent conversations and alerts," if records else "timers"
    what = f"the server's clock was set back by {timedelta(seconds=round(by.total_seconds()))}: {moved} moved with it"
    audit.changed(audit.CLARA, what)
    logger.warning("Clara found that %s", what, extra={"event": "clock_set_back"})
    nudges.nudge(nudges.BOARDS)


def _timers(now: datetime) -> list[Times]:
    return [
        (Alert.objects.filter(resolved_at=None), ["sounded_at", "next_step_at"]),
        (Check.objects.all(), ["due_at"]),
        (Delivery.objects.exclude(due_at=None), ["due_at"]),
        (Circle.objects.filter(ended_at=None), ["next_move_at", "held_until"]),
        (Document.objects.filter(leased_until__gt=now), ["leased_until"]),
        (Report.objects.filter(held_until__gt=now), ["held_until"]),
        (Device.objects.filter(seen_at__gt=now - HISTORY_AGE), ["seen_at"]),
        (Resident.objects.filter(introduced_at__gt=now - HISTORY_AGE), ["introduced_at"]),
        (PairingCode.objects.all(), ["expires_at"]),
        (PairingFailure.objects.all(), ["at"]),
        (RosterUpload.objects.all(), ["expires_at"]),
        (AccessAttempt.objects.all(), ["attempt_time"]),
        (User.objects.filter(reset_mailed_at__gt=now), ["reset_mailed_at"]),
    ]


def _recent_records(since: datetime) -> list[Times]:
    """Clara reads these to tell what is recent. Each conversation and alert moves whole, so it keeps its order."""
    talks = set(Turn.objects.filter(at__gt=since).values_list("conversation", flat=True))
    talks |= set(Circle.objects.filter(ended_at=None).values_list("conversation", flat=True))
    alerts = list(Alert.objects.filter(Q(resolved_at=None) | Q(resolved_at__gt=since)).values_list("pk", flat=True))
    return [
        (Conversation.objects.filter(pk__in=talks), ["started_at"]),
        (Turn.objects.filter(conversation__in=talks), ["at", "received_at", "restricts_until"]),
        (Circle.objects.filter(conversation__in=talks), ["planned_at", "paused_at", "resumed_at", "ended_at"]),
        (Line.objects.filter(circle__conversation__in=talks), ["at"]),
        (Alert.objects.filter(pk__in=alerts), ["raised_at"]),
        (Alert.objects.filter(pk__in=alerts).exclude(resolved_at=None), ["sounded_at", "resolved_at"]),
        (AlertEvent.objects.filter(alert__in=alerts), ["at"]),
        (Delivery.objects.filter(alert__in=alerts), ["finished_at"]),
    ]


def _move_idle_timers(by: timedelta) -> None:
    """Otherwise an unattended screen would stay signed in for that much longer."""
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        data = session.get_decoded()
        if ACTIVE_AT in data:
            data[ACTIVE_AT] -= by.total_seconds()
            Session.objects.filter(pk=session.pk).update(session_data=SessionStore().encode(data))
