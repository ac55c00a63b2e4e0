"""Flagging a change from a resident's usual talk, and marking it seen."""

from dataclasses import asdict
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from caregivers import audit
from caregivers.insights.baselines.queries import recent_messages
from caregivers.models import User
from caregivers.models.screening import BaselineChange, BaselineWatch
from companion.core.understanding import baseline
from companion.models import Home, Resident

State = BaselineWatch.State

# A shorter gap, such as a restart or a dropped signal, explains no day's silence.
OUT_OF_REACH_AFTER = timedelta(hours=1)
FLAG_AGAIN_AFTER = timedelta(days=3)


def compare_with_usual(*, resident_id: int, now: datetime) -> None:
    """Safe to repeat, and to run from several workers at once."""
    resident = Resident.objects.filter(pk=resident_id).first()
    if resident is None:
        return
    last = BaselineWatch.objects.filter(resident=resident).first()
    state = _hindrance(resident, now)
    out_of_reach_at = last.out_of_reach_at if last else None
    # While Clara was switched off, nobody could talk to her.
    if state or (last and now - last.looked_at > OUT_OF_REACH_AFTER):
        out_of_reach_at = now
    if state is None:
        in_reach_for = now - out_of_reach_at if out_of_reach_at else baseline.LOOK_BACK
        state = flag_changes(resident=resident, now=now, in_reach_for=in_reach_for)
    BaselineWatch.objects.update_or_create(
        resident=resident, defaults={"state": state, "looked_at": now, "out_of_reach_at": out_of_reach_at}
    )


def flag_changes(*, resident: Resident, now: datetime, in_reach_for: timedelta) -> State:
    home = Home.load()
    found = baseline.changes(recent_messages(resident, home, now), now, in_reach_for)
    for change in found or ():
        _flag(resident, change, home.local_time(now))
    return State.TOO_NEW if found is None else State.SETTLING if in_reach_for < baseline.DAY else State.WATCHED


@transaction.atomic
def mark_seen(*, change: BaselineChange, actor: User) -> None:
    if BaselineChange.objects.filter(pk=change.pk, seen_at=None).update(seen_by=actor, seen_at=timezone.now()):
        audit.changed(actor, "change from usual marked seen", change.resident)


def _hindrance(resident: Resident, now: datetime) -> State | None:
    if resident.presence != Resident.Presence.HERE:
        return State.AWAY
    if not resident.chat_on:
        return State.CHAT_OFF
    online = resident.devices.filter(revoked_at=None, seen_at__gte=now - OUT_OF_REACH_AFTER)
    return None if online.exists() else State.NO_TABLET


def _flag(resident: Resident, change: baseline.Change, now: datetime) -> None:
    flags = BaselineChange.objects.filter(resident=resident, kind=change.kind)
    if not flags.filter(noticed_at__gt=now - FLAG_AGAIN_AFTER).exists():
        flag = BaselineChange(resident=resident, noticed_at=now, noticed_on=now.date(), **asdict(change))
        BaselineChange.objects.bulk_create([flag], ignore_conflicts=True)
