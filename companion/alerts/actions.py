"""Every step in an alert's life.

A person has one open alert for each category, and together those are an episode. Each alert keeps its own timer, but a
step that staff take on one is taken on the whole episode.
"""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from companion.core.tiers import Category, Tier
from companion.models import Alert, AlertEvent, Resident, Turn
from companion.runtime import metrics, nudges

logger = logging.getLogger("clara.alerts")

Kind, Reach, State = AlertEvent.Kind, Alert.Reach, Alert.State

# How long an unanswered alert stays at each reach. At the last it repeats.
UNANSWERED = {
    Tier.IMMEDIATE: (timedelta(seconds=60), timedelta(minutes=2), timedelta(minutes=1)),
    Tier.SOON: (timedelta(minutes=10), timedelta(minutes=10), timedelta(minutes=10)),
}
UNATTENDED = {Tier.IMMEDIATE: timedelta(minutes=5), Tier.SOON: timedelta(minutes=20)}
SOUND_AT_MOST_EVERY = timedelta(minutes=1)
# Once a carer has attended, the calls to the safeguarding lead grow further apart, up to this.
CALL_LEAD_AT_LEAST_EVERY = timedelta(minutes=15)

CALLED_AGAIN = "The resident called again"
BECAME_URGENT = "It became urgent"
NOT_ATTENDED = "Nobody has attended"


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
            _expect_arrival_by(other, now + UNATTENDED[tier])
    alert.place, alert.awaits_lead = origin.place, alert.is_safeguarding
    record_event(alert, Kind.RAISED if created else Kind.REPEATED, now, turn=turn, detail=detail[:120])
    if tier.rank > Tier(alert.tier).rank:
        alert.tier = tier.value
        sound_again(alert, now, BECAME_URGENT)
    elif not alert.is_unanswered:
        _ring_for_repeat(alert, now)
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
    waiting = [one for one in _shown(episode, seen) if one.is_unanswered or (as_lead and one.awaits_lead)]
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
    for one in _shown(episode, seen):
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
        if not deferred and not _has_unseen_call(closing, seen):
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
        _take_step(alert_id, now)


@transaction.atomic
def _take_step(alert_id: int, now: datetime) -> None:
    # Clearing the deadline is the claim: of two workers, only one changes the row.
    if not Alert.objects.filter(pk=alert_id, next_step_at__lte=now).update(next_step_at=None):
        return
    alert = Alert.objects.get(pk=alert_id)
    if alert.ring_deferred or alert.state == State.ACKNOWLEDGED:
        sound_again(alert, now, CALLED_AGAIN if alert.ring_deferred else NOT_ATTENDED)
        return
    if alert.state == State.ATTENDED:
        if alert.awaits_lead:
            call_lead(alert, now)
        return
    # Counted from when it sounded, so that time spent shut down is not waited out again.
    waits = UNANSWERED[Tier(alert.tier)]
    everyone_at = alert.sounded_at + waits[Reach.UNIT] + waits[Reach.NURSE]
    if now >= everyone_at or alert.reach > Reach.UNIT:
        alert.reach, alert.next_step_at = Reach.EVERYONE, now + waits[Reach.EVERYONE]
    else:
        alert.reach, alert.next_step_at = Reach.NURSE, everyone_at
    alert.ring += 1
    record_event(alert, Kind.ESCALATED, now, detail="To the nurse" if alert.reach == Reach.NURSE else "To everyone")


def sound_again(alert: Alert, now: datetime, reason: str) -> None:
    # An unanswered alert keeps everyone whom it has already reached.
    if not alert.is_unanswered:
        alert.reach = Reach.UNIT
    alert.state, alert.responder, alert.sounded_at, alert.ring_deferred = State.RAISED, None, now, False
    alert.next_step_at = now + UNANSWERED[Tier(alert.tier)][Reach.UNIT]
    alert.ring += 1
    record_event(alert, Kind.SOUNDED_AGAIN, now, detail=reason)


def call_lead(alert: Alert, now: datetime) -> None:
    """Rings for the safeguarding leads alone. The resident has been answered, so what they are told does not change."""
    alert.awaits_lead = True
    alert.ring += 1
    if alert.state == State.ATTENDED:
        time_attended(alert, now)
    record_event(alert, Kind.LEAD_CALLED, now)


def time_attended(alert: Alert, now: datetime) -> None:
    """An attended alert needs its timer only for a deferred ring, or to go on calling the lead."""
    if alert.ring_deferred:
        return
    wait = max(now - alert.sounded_at, UNANSWERED[Tier(alert.tier)][Reach.UNIT])
    alert.next_step_at = now + min(wait, CALL_LEAD_AT_LEAST_EVERY) if alert.awaits_lead else None


def lock_episode(alert: Alert) -> list[Alert]:
    """The person's open alerts. They are always locked in the same order, so that two steps cannot deadlock."""
    return list(alert.same_person().filter(resolved_at=None).select_for_update().order_by("pk"))


def _open_episode(alert: Alert) -> tuple[Alert, list[Alert]]:
    """The alert as it stands now, and its episode."""
    episode = lock_episode(alert)
    if alert not in episode:
        raise AlertRefusal("This alert has already been resolved.")
    return episode[episode.index(alert)], episode


def _ring_for_repeat(alert: Alert, now: datetime) -> None:
    """Someone who calls after "I am with them" has been left, so only a carer still on the way is spared a ring."""
    due = alert.sounded_at + SOUND_AT_MOST_EVERY
    # If it last sounded in the future, the clock has been set back, and the minute could last an hour.
    if alert.state == State.ACKNOWLEDGED and alert.sounded_at <= now < due:
        alert.ring_deferred, alert.next_step_at = True, due
        alert.save()
    else:
        sound_again(alert, now, CALLED_AGAIN)


def _expect_arrival_by(alert: Alert, deadline: datetime) -> None:
    """A promise to come about a lesser matter must not outlast the wait allowed for the call that has joined it."""
    if alert.state == State.ACKNOWLEDGED:
        alert.next_step_at = min(deadline, alert.next_step_at or deadline)
    alert.save()


def _shown(episode: list[Alert], seen: int | None) -> list[Alert]:
    if seen is None:
        return episode
    raised_since = AlertEvent.objects.filter(alert__in=episode, kind=Kind.RAISED, pk__gt=seen)
    unseen = set(raised_since.values_list("alert", flat=True))
    return [alert for alert in episode if alert.pk not in unseen]


def _has_unseen_call(episode: list[Alert], seen: int | None) -> bool:
    """A program that does not say what it has seen is taken to know of the calls up to the latest answer."""
    steps = AlertEvent.objects.filter(alert__in=episode)
    if seen is None:
        answers = steps.filter(kind__in=(Kind.ACKNOWLEDGED, Kind.ATTENDED, Kind.LEAD_ANSWERED), undone=False)
        seen = answers.aggregate(latest=Max("pk"))["latest"]
    return seen is not None and steps.filter(kind__in=AlertEvent.CALLS, pk__gt=seen).exists()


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


def record_event(alert: Alert, kind: str, now: datetime, **details: Any) -> None:
    alert.save()
    step = AlertEvent.objects.create(alert=alert, kind=kind, at=now, **details)
    nudges.alert_changed(alert.resident_id)
    # No resident and no category: a log is read by people who may not know either.
    fields = {"event": f"alert_{kind}", "alert": alert.pk, "tier": alert.tier, "ring": alert.ring}
    transaction.on_commit(lambda: logger.info("Alert %s: %s", alert.pk, kind, extra={**fields, "staff": step.actor_id}))
