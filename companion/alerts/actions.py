"""Raising an alert, and the steps by which staff answer it.

A person has one open alert for each category, and together those are an episode. Each alert keeps its own timer, but a
step that staff take on one is taken on the whole episode.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from companion.alerts.ringing import (
    BECAME_URGENT,
    CALLED_AGAIN,
    UNANSWERED,
    UNATTENDED,
    escalate,
    expect_arrival_by,
    ring_for_repeat,
    sound_again,
    time_attended,
)
from companion.alerts.timeline import has_unseen_call, record_event, shown_alerts
from companion.core.tiers import Category, Tier
from companion.models import Alert, AlertEvent, Resident, Turn
from companion.runtime import metrics

Kind, Reach, State = AlertEvent.Kind, Alert.Reach, Alert.State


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
    episode = lock_episode(Alert(resident=resident, **guest))
    alert, created = Alert.objects.select_for_update().get_or_create(
        **guest,
        resident=resident,
        category=category.value,
        resolved_at=None,
        defaults={"tier": tier.value, "raised_at": now, "sounded_at": now, "next_step_at": now + UNANSWERED[tier][0]},
    )
    for other in episode:
        if other != alert:
            other.place = origin.place
            expect_arrival_by(other, now + UNATTENDED[tier])
    alert.place, alert.awaits_lead = origin.place, alert.is_safeguarding
    record_event(alert, Kind.RAISED if created else Kind.REPEATED, now, turn=turn, detail=detail[:120])
    if tier.rank > Tier(alert.tier).rank:
        alert.tier = tier.value
        sound_again(alert, now, BECAME_URGENT)
    elif not alert.is_unanswered:
        ring_for_repeat(alert, now)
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
        record_event(alert, Kind.DELIVERED, now or timezone.now(), actor=actor, detail=by)


@transaction.atomic
def acknowledge(
    *, alert: Alert, actor: Any, as_lead: bool = False, seen: int | None = None, now: datetime | None = None
) -> Alert:
    """On my way. `seen` is the id of the latest call that their screen showed: an alert raised since keeps sounding."""
    (alert, episode), now = _open_episode(alert), now or timezone.now()
    waiting = [one for one in shown_alerts(episode, seen) if one.is_unanswered or (as_lead and one.awaits_lead)]
    if not waiting and alert.responder not in (actor, None):
        raise AlertRefusal(f"{alert.responder} has already answered this call.")
    for one in waiting:
        if one.is_unanswered:
            before = _begin_answer(one, now, as_lead)
            one.state, one.responder = State.ACKNOWLEDGED, actor
            # The most urgent of the calls sets the time for all, or a lesser one would go on promising a carer.
            one.next_step_at = now + min(UNATTENDED[Tier(call.tier)] for call in waiting)
            record_event(one, Kind.ACKNOWLEDGED, now, actor=actor, before=before)
        else:
            _answer_as_lead(one, actor, now)
    return alert


@transaction.atomic
def attend(
    *, alert: Alert, actor: Any, as_lead: bool = False, seen: int | None = None, now: datetime | None = None
) -> Alert:
    """I am with them."""
    (alert, episode), now = _open_episode(alert), now or timezone.now()
    for one in shown_alerts(episode, seen):
        if one.state != State.ATTENDED:
            before = _begin_answer(one, now, as_lead)
            one.state, one.responder = State.ATTENDED, actor
            time_attended(one, now)
            record_event(one, Kind.ATTENDED, now, actor=actor, before=before)
        elif as_lead and one.awaits_lead:
            _answer_as_lead(one, actor, now)
    return alert


def resolve(
    *,
    alert: Alert,
    actor: Any,
    outcome: str,
    note: str = "",
    as_lead: bool = False,
    seen: int | None = None,
    now: datetime | None = None,
) -> Alert:
    """Closes the episode. Its safeguarding alerts stay open, unless a lead closes it or one of them is `alert`."""
    now = now or timezone.now()
    with transaction.atomic():
        alert, episode = _open_episode(alert)
        closing = [one for one in episode if as_lead or one == alert or not one.is_safeguarding]
        deferred = [one for one in closing if one.ring_deferred]
        # The ring is brought forward, so that nobody has to wait for it before they can answer it.
        for one in deferred:
            sound_again(one, now, CALLED_AGAIN)
        if not deferred and not has_unseen_call(closing, seen):
            # A note about a disclosure must not be copied to the alerts that every carer can read.
            noted = [one for one in closing if one.is_safeguarding] or closing
            for one in closing:
                before = _begin_answer(one, now, as_lead=True)
                one.state, one.resolved_at, one.next_step_at = State.RESOLVED, now, None
                one.outcome, one.outcome_note = Alert.Outcome(outcome), note if one in noted else ""
                record_event(one, Kind.RESOLVED, now, actor=actor, before=before)
            return alert
    # Raised outside the transaction, which must keep the ring.
    raise AlertRefusal("They have called again. Read and answer that call before you resolve this.")


def take_due_steps(*, now: datetime) -> None:
    for alert_id in list(Alert.objects.filter(next_step_at__lte=now).values_list("pk", flat=True)):
        with transaction.atomic():
            # Clearing the deadline is the claim: of two workers, only one changes the row.
            if Alert.objects.filter(pk=alert_id, next_step_at__lte=now).update(next_step_at=None):
                escalate(Alert.objects.get(pk=alert_id), now)


def lock_episode(alert: Alert) -> list[Alert]:
    """The person's open alerts. They are always locked in the same order, so that two steps cannot deadlock."""
    return list(alert.same_person().filter(resolved_at=None).select_for_update().order_by("pk"))


def _open_episode(alert: Alert) -> tuple[Alert, list[Alert]]:
    """The alert as it stands now, and its episode."""
    episode = lock_episode(alert)
    if alert not in episode:
        raise AlertRefusal("This alert has already been resolved.")
    return episode[episode.index(alert)], episode


def _answer_as_lead(alert: Alert, actor: Any, now: datetime) -> None:
    """The carer who answered first stays the responder, because the lead may be taking this up from home."""
    before = _begin_answer(alert, now, as_lead=True)
    if alert.state == State.ATTENDED:
        time_attended(alert, now)
    record_event(alert, Kind.LEAD_ANSWERED, now, actor=actor, before=before)


def _begin_answer(alert: Alert, now: datetime, as_lead: bool) -> dict[str, Any]:
    """Does what every answer does, and returns what an undo must put back."""
    if alert.is_unanswered:
        waited = (now - alert.sounded_at).total_seconds()
        transaction.on_commit(lambda: metrics.ALERT_RESPONSE_SECONDS.observe(waited, tier=alert.tier))
    before = {
        "state": alert.state,
        "responder": alert.responder_id,
        "awaits_lead": alert.awaits_lead,
        "seconds_left": (alert.next_step_at - now).total_seconds() if alert.next_step_at else None,
    }
    alert.awaits_lead = alert.awaits_lead and not as_lead
    return before
