"""When an alert rings, and for whom. Each function works on one alert, which the caller has locked."""

from datetime import datetime, timedelta

from companion.alerts.timeline import record_event
from companion.core.tiers import Tier
from companion.models import Alert, AlertEvent

Kind, Reach, State = AlertEvent.Kind, Alert.Reach, Alert.State

# How long an unanswered alert stays at each reach. At the last it repeats.
UNANSWERED = {
    Tier.IMMEDIATE: (timedelta(seconds=60), timedelta(minutes=2), timedelta(minutes=1)),
    Tier.SOON: (timedelta(minutes=10), timedelta(minutes=10), timedelta(minutes=10)),
}
# How long someone who has said "On my way" has to arrive.
UNATTENDED = {Tier.IMMEDIATE: timedelta(minutes=5), Tier.SOON: timedelta(minutes=20)}
SOUND_AT_MOST_EVERY = timedelta(minutes=1)
# Once a carer has attended, the calls to the safeguarding lead grow further apart, up to this.
CALL_LEAD_AT_LEAST_EVERY = timedelta(minutes=15)

# Why an alert has sounded again, as its timeline says.
CALLED_AGAIN = "The resident called again"
BECAME_URGENT = "It became urgent"
NOT_ATTENDED = "Nobody has attended"


def escalate(alert: Alert, now: datetime) -> None:
    """What happens when an alert's timer runs out."""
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


def ring_for_repeat(alert: Alert, now: datetime) -> None:
    """Someone who calls after "I am with them" has been left, so only a carer still on the way is spared a ring."""
    due = alert.sounded_at + SOUND_AT_MOST_EVERY
    # If it last sounded in the future, the clock has been set back, and the minute could last an hour.
    if alert.state == State.ACKNOWLEDGED and alert.sounded_at <= now < due:
        alert.ring_deferred, alert.next_step_at = True, due
        alert.save()
    else:
        sound_again(alert, now, CALLED_AGAIN)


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


def expect_arrival_by(alert: Alert, deadline: datetime) -> None:
    """A promise to come about a lesser matter must not outlast the wait allowed for the call that has joined it."""
    if alert.state == State.ACKNOWLEDGED:
        alert.next_step_at = min(deadline, alert.next_step_at or deadline)
    alert.save()
