"""Putting right a step taken by mistake, or an alert filed under the wrong category. Both stay on its timeline."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from companion.alerts import ringing
from companion.alerts.actions import AlertRefusal, lock_episode
from companion.alerts.queries import undoable_steps
from companion.alerts.restriction import restrict_from
from companion.alerts.timeline import record_event
from companion.core.tiers import Category, Tier
from companion.models import Alert, AlertEvent, Turn

Kind, State = AlertEvent.Kind, Alert.State


@transaction.atomic
def undo_step(*, alert: Alert, actor: Any, now: datetime | None = None) -> Alert:
    """Takes back this person's latest step on the episode. Its timers run on as if they had never taken it."""
    now = now or timezone.now()
    episode = lock_episode(alert)
    steps = undoable_steps(alert, actor, now)
    if not steps:
        raise AlertRefusal("There is no step of yours to undo: it is too long ago, or the alert has moved on.")
    if episode and steps[0].kind == Kind.RESOLVED:
        reopening = {step.alert.category for step in steps}
        if any(one.category in reopening for one in episode):
            raise AlertRefusal("They have called again since, so answer that call instead.")
    for step in steps:
        # Marking the step is the claim: of two taps on Undo, only one changes the row.
        if AlertEvent.objects.filter(pk=step.pk, undone=False).update(undone=True):
            _put_back(step)
            record_event(step.alert, Kind.UNDONE, now, actor=actor)
    return Alert.objects.get(pk=alert.pk)


@transaction.atomic
def correct_category(
    *, alert: Alert, category: Category, actor: Any, as_lead: bool = False, now: datetime | None = None
) -> Alert:
    """Returns the alert that now holds the call: the person's open one of that category, if they already had one."""
    now = now or timezone.now()
    episode = lock_episode(alert)
    current = Alert.objects.select_for_update().filter(pk=alert.pk).first()
    if current is None:
        raise AlertRefusal("Someone has just corrected this alert.")
    alert = current
    if alert.category == category:
        return alert
    was_label, was_safeguarding = alert.get_category_display(), alert.is_safeguarding
    alert.category = category.value
    # Every carer can read the timeline, so it must not name a safeguarding category.
    change = "" if was_safeguarding or alert.is_safeguarding else f"{was_label} to {alert.get_category_display()}"
    newly_disclosed = alert.is_safeguarding and not was_safeguarding
    if newly_disclosed:
        for turn in Turn.objects.filter(alert_events__alert=alert).order_by("at"):
            restrict_from(turn=turn)
        if alert.resolved_at and not as_lead:
            # Only a lead may close a disclosure, so one that is recognised afterwards is open again.
            alert.state, alert.resolved_at, alert.outcome = State.ATTENDED, None, ""
    if alert.resolved_at is None:
        if twin := next((one for one in episode if one.category == category and one != alert), None):
            alert = merge_alerts(alert, into=twin, now=now)
        _ring_for_category(alert, now, tell_lead=newly_disclosed and not as_lead)
    record_event(alert, Kind.CORRECTED, now, actor=actor, detail=change)
    return alert


def _put_back(step: AlertEvent) -> None:
    alert, before = step.alert, step.before
    alert.state, alert.responder_id = before["state"], before["responder"]
    alert.awaits_lead = alert.awaits_lead or before["awaits_lead"]
    alert.resolved_at, alert.outcome, alert.outcome_note = None, "", ""
    if alert.is_unanswered or (alert.awaits_lead and step.kind == Kind.LEAD_ANSWERED):
        # Screens fell silent and channels stopped trying when it was answered, so they must all be told again.
        alert.ring += 1
    if alert.is_unanswered:
        alert.ring_deferred = False
    if not alert.ring_deferred:
        left = before["seconds_left"]
        alert.next_step_at = None if left is None else step.at + timedelta(seconds=left)


def merge_alerts(alert: Alert, *, into: Alert, now: datetime) -> Alert:
    """The two were one matter, so reports must count one. It keeps every event and the more pressing state.

    The caller saves the alert that is returned.
    """
    became_urgent = alert.is_immediate and not into.is_immediate
    still_waiting = alert.is_unanswered or alert.ring_deferred
    into.raised_at = min(into.raised_at, alert.raised_at)
    into.awaits_lead = into.awaits_lead or alert.awaits_lead
    if became_urgent:
        into.tier = alert.tier
    if alert.is_unanswered and into.is_unanswered:
        into.reach, into.sounded_at = max(into.reach, alert.reach), min(into.sounded_at, alert.sounded_at)
        into.next_step_at = min(into.next_step_at or now, alert.next_step_at or now)
    elif still_waiting or became_urgent:
        ringing.sound_again(into, now, ringing.BECAME_URGENT if became_urgent else ringing.CALLED_AGAIN)
    elif alert.state == State.ACKNOWLEDGED and into.state == State.ATTENDED:
        into.state, into.responder = alert.state, alert.responder
        if not into.ring_deferred:
            into.next_step_at = alert.next_step_at
    elif into.state == State.ATTENDED:
        ringing.time_attended(into, now)
    alert.events.update(alert=into)
    alert.delete()
    raised = list(into.events.filter(kind=Kind.RAISED).order_by("pk").values_list("pk", flat=True))
    into.events.filter(pk__in=raised[1:]).update(kind=Kind.REPEATED)
    return into


def _ring_for_category(alert: Alert, now: datetime, *, tell_lead: bool) -> None:
    """A correction can make an alert more urgent but never less, or it would be a way to mute one."""
    tier = Category(alert.category).tier
    alert.awaits_lead = alert.is_safeguarding and (alert.awaits_lead or tell_lead)
    if tier.rank > Tier(alert.tier).rank:
        alert.tier = tier.value
        ringing.sound_again(alert, now, ringing.BECAME_URGENT)
    elif tell_lead:
        ringing.call_lead(alert, now)
    elif alert.state == State.ATTENDED:
        ringing.time_attended(alert, now)
