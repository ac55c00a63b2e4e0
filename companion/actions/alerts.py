"""Every step in an alert's life."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from companion import events, tallying
from companion.core.risk.tiers import Category, Tier
from companion.models import Alert, AlertEvent, Resident, Turn

logger = logging.getLogger("clara.alerts")

Kind, Reach, State = AlertEvent.Kind, Alert.Reach, Alert.State

# How long an unanswered alert stays at each reach. At the last it repeats.
UNANSWERED = {
    Tier.IMMEDIATE: (timedelta(seconds=60), timedelta(minutes=2), timedelta(minutes=1)),
    Tier.SOON: (timedelta(minutes=10), timedelta(minutes=10), timedelta(minutes=10)),
}
UNATTENDED = {Tier.IMMEDIATE: timedelta(minutes=5), Tier.SOON: timedelta(minutes=20)}
SOUND_AT_MOST_EVERY = timedelta(minutes=1)


class AlertRefusal(Exception):
    """The step cannot be taken. The message is for the member of staff who tried."""


@dataclass(frozen=True)
class Origin:
    """Where a call came from. The default is the resident's own room."""

    place: str = ""
    # For a call that is no resident's: the circle's conversation, and the guest's name if there is one.
    conversation_id: int | None = None
    caller: str = ""


OWN_ROOM = Origin()


@transaction.atomic
def raise_alert(
    *,
    resident: Resident | None,
    category: Category,
    tier: Tier,
    turn: Turn | None,
    now: datetime,
    detail: str = "",
    origin: Origin = OWN_ROOM,
    to_nurse_within: timedelta | None = None,
) -> Alert:
    """Opens an alert, or joins the open one of that category. `to_nurse_within` can only bring that step forward."""
    guest = {} if resident else {"conversation_id": origin.conversation_id, "caller": origin.caller}
    alert, created = Alert.objects.select_for_update().get_or_create(
        **guest,
        resident=resident,
        category=category.value,
        resolved_at=None,
        defaults={"tier": tier.value, "raised_at": now, "sounded_at": now, "next_step_at": now + UNANSWERED[tier][0]},
    )
    alert.place = origin.place
    _record(alert, Kind.RAISED if created else Kind.REPEATED, now, turn=turn, detail=detail[:120])
    if tier.rank > Tier(alert.tier).rank:
        alert.tier = tier.value
        _sound_again(alert, now, "It became urgent")
    elif not alert.is_unanswered:
        # The carer may have come and gone without resolving it. Too soon to sound means later, not never.
        due = alert.sounded_at + SOUND_AT_MOST_EVERY
        if due <= now:
            _sound_again(alert, now, "The resident called again")
        else:
            alert.next_step_at = min(due, alert.next_step_at or due)
            alert.save()
    if to_nurse_within and alert.is_unanswered and alert.reach == Reach.UNIT and alert.next_step_at:
        alert.next_step_at = min(alert.next_step_at, now + to_nurse_within)
        alert.save()
    return alert


@transaction.atomic
def mark_delivered(*, alert_id: int, ring: int, actor: Any = None, by: str, now: datetime | None = None) -> None:
    """A screen showed, or a channel accepted, this ring of the alert."""
    alert = Alert.objects.select_for_update().filter(pk=alert_id, state=State.RAISED, ring=ring).first()
    if alert:
        alert.state = State.DELIVERED
        _record(alert, Kind.DELIVERED, now or timezone.now(), actor=actor, detail=by)


@transaction.atomic
def acknowledge(*, alert: Alert, actor: Any, now: datetime | None = None) -> Alert:
    alert, now = _still_open(alert), now or timezone.now()
    if not alert.is_unanswered:
        if alert.responder == actor:
            return alert
        raise AlertRefusal(f"{alert.responder} has already answered this call.")
    _time_answer(alert, now)
    alert.state, alert.responder = State.ACKNOWLEDGED, actor
    alert.next_step_at = now + UNATTENDED[Tier(alert.tier)]
    _record(alert, Kind.ACKNOWLEDGED, now, actor=actor)
    return alert


@transaction.atomic
def attend(*, alert: Alert, actor: Any, now: datetime | None = None) -> Alert:
    alert, now = _still_open(alert), now or timezone.now()
    if alert.state != State.ATTENDED:
        _time_answer(alert, now)
        alert.state, alert.responder, alert.next_step_at = State.ATTENDED, actor, None
        _record(alert, Kind.ATTENDED, now, actor=actor)
    return alert


@transaction.atomic
def resolve(*, alert: Alert, actor: Any, outcome: str, note: str = "", now: datetime | None = None) -> Alert:
    alert, now = _still_open(alert), now or timezone.now()
    _time_answer(alert, now)
    alert.state, alert.resolved_at, alert.next_step_at = State.RESOLVED, now, None
    alert.outcome, alert.outcome_note = Alert.Outcome(outcome), note
    _record(alert, Kind.RESOLVED, now, actor=actor)
    return alert


def take_due_steps(*, now: datetime) -> None:
    for alert_id in list(Alert.objects.filter(next_step_at__lte=now).values_list("pk", flat=True)):
        _take_step(alert_id, now)


@transaction.atomic
def _take_step(alert_id: int, now: datetime) -> None:
    # Clearing the deadline is the claim: of two workers, only one changes the row.
    if not Alert.objects.filter(pk=alert_id, next_step_at__lte=now).update(next_step_at=None):
        return
    alert = Alert.objects.get(pk=alert_id)
    if not alert.is_unanswered:
        waiting = alert.state == State.ACKNOWLEDGED and now - alert.sounded_at >= UNATTENDED[Tier(alert.tier)]
        _sound_again(alert, now, "Nobody has attended" if waiting else "The resident called again")
        return
    # Counted from when it sounded, so that time spent shut down is not waited out again.
    waits = UNANSWERED[Tier(alert.tier)]
    everyone_at = alert.sounded_at + waits[Reach.UNIT] + waits[Reach.NURSE]
    if now >= everyone_at or alert.reach > Reach.UNIT:
        alert.reach, alert.next_step_at = Reach.EVERYONE, now + waits[Reach.EVERYONE]
    else:
        alert.reach, alert.next_step_at = Reach.NURSE, everyone_at
    alert.ring += 1
    _record(alert, Kind.ESCALATED, now, detail="To the nurse" if alert.reach == Reach.NURSE else "To everyone")


def _sound_again(alert: Alert, now: datetime, reason: str) -> None:
    # An unanswered alert keeps everyone whom it has already reached.
    if not alert.is_unanswered:
        alert.reach = Reach.UNIT
    alert.state, alert.responder, alert.sounded_at = State.RAISED, None, now
    alert.next_step_at = now + UNANSWERED[Tier(alert.tier)][Reach.UNIT]
    alert.ring += 1
    _record(alert, Kind.SOUNDED_AGAIN, now, detail=reason)


def _still_open(alert: Alert) -> Alert:
    current = Alert.objects.select_for_update().get(pk=alert.pk)
    if current.resolved_at:
        raise AlertRefusal("This alert has already been resolved.")
    return current


def _time_answer(alert: Alert, now: datetime) -> None:
    if alert.is_unanswered:
        waited = (now - alert.sounded_at).total_seconds()
        transaction.on_commit(lambda: tallying.ALERT_RESPONSE_SECONDS.observe(waited, tier=alert.tier))


def _record(alert: Alert, kind: str, now: datetime, **details: Any) -> None:
    alert.save()
    step = AlertEvent.objects.create(alert=alert, kind=kind, at=now, **details)
    events.alert_changed(alert.resident_id)
    # No resident and no category: a log is read by people who may not know either.
    fields = {"event": f"alert_{kind}", "alert": alert.pk, "tier": alert.tier, "ring": alert.ring}
    transaction.on_commit(lambda: logger.info("Alert %s: %s", alert.pk, kind, extra={**fields, "staff": step.actor_id}))
