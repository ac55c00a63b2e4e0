"""Keeping a disclosure, and the details that follow it, for the safeguarding leads."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import DateTimeField, Q
from django.utils import timezone

from companion.alerts.queries import same_speaker_as, speaker_of
from companion.models import Alert, Turn
from companion.models.prepared import Prepared, Slot
from companion.runtime import nudges

RESTRICTED_FOR = timedelta(minutes=30)

_recent_disclosure = Prepared(
    lambda: (
        Turn.objects.filter(resident=Slot("resident"), restricts_until__gt=Slot("now", DateTimeField))
        .order_by()
        .values_list("pk")[:1]
    )
)


def follows_a_disclosure(turn: Turn) -> bool:
    if turn.resident_id:
        return bool(_recent_disclosure(resident=turn.resident_id, now=turn.at))
    return Turn.objects.filter(same_speaker_as(turn), restricts_until__gt=turn.at).exists()


def restrict_from(*, turn: Turn) -> None:
    """Restricts a disclosure and what follows it. Some of that may be stored already, if it is recognised late."""
    turn.restricted, turn.restricts_until = True, (turn.received_at or turn.at) + RESTRICTED_FOR
    turn.save(update_fields=["restricted", "restricts_until"])
    following = Turn.objects.filter(same_speaker_as(turn), at__range=(turn.at, turn.restricts_until))
    Turn.objects.filter(Q(pk__in=following) | Q(reply_to__in=following)).update(restricted=True)
    nudges.alert_changed(turn.resident_id)


@transaction.atomic
def release_restriction(*, alert: Alert, now: datetime | None = None) -> None:
    """What this person says from now on is for all their carers again. What they have said stays restricted."""
    now = now or timezone.now()
    Turn.objects.filter(speaker_of(alert), restricts_until__gt=now).update(restricts_until=now)
    nudges.alert_changed(alert.resident_id)
