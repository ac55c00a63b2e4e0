"""Keeping a disclosure, and the details that follow it, for the safeguarding leads."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import DateTimeField, Q
from django.utils import timezone

from companion.alerts.queries import same_speaker_as, speaker_of
from companion.core.subtypes import Subtype
from companion.models import Alert, Turn
from companion.models.prepared import Prepared, Slot
from companion.runtime import nudges
from companion.signals import turns_restricted

RESTRICTED_FOR = timedelta(minutes=30)
# The AI lines that can repeat part of something said much earlier: any in a circle, and a few of Clara's.
_MAY_SAY_BACK = Q(speaker__in=(Turn.Speaker.MODERATOR, Turn.Speaker.COMPANION)) | Q(
    subtype__in=(Subtype.HOOK, Subtype.GOODBYE, Subtype.GOODNIGHT)
)

_recent_disclosure = Prepared(
    lambda: (
        Turn.objects.filter(resident=Slot("resident"), restricts_until__gt=Slot("now", DateTimeField))
        .order_by()
        .values_list("pk")[:1]
    )
)
_restricted = Prepared(
    lambda: Turn.objects.select_for_update().filter(pk=Slot("turn")).order_by().values_list("restricted")
)


def is_restricted(turn: Turn) -> bool:
    """As it is stored now. Call it in a transaction, for which the answer then holds."""
    return any(restricted for (restricted,) in _restricted(turn=turn.pk))


def follows_a_disclosure(turn: Turn) -> bool:
    if turn.resident_id:
        return bool(_recent_disclosure(resident=turn.resident_id, now=turn.at))
    return Turn.objects.filter(same_speaker_as(turn), restricts_until__gt=turn.at).exists()


def restrict_from(*, turn: Turn) -> None:
    """Restricts a disclosure and what follows it. Some of that may be stored already, if it is recognised late."""
    turn.restricted, turn.restricts_until = True, (turn.received_at or turn.at) + RESTRICTED_FOR
    turn.save(update_fields=["restricts_until"])
    following = Turn.objects.filter(same_speaker_as(turn), at__range=(turn.at, turn.restricts_until))
    if readable := list(following.filter(restricted=False).values_list("pk", flat=True)):
        said = Turn.objects.filter(pk__in=readable)
        said.update(restricted=True)
        echoes = Q(_MAY_SAY_BACK, conversation__in=said.values("conversation"), at__gte=turn.at)
        Turn.objects.filter(Q(reply_to__in=readable) | echoes).update(restricted=True)
        turns_restricted.send(sender=Turn, turns=readable)
    nudges.alert_changed(turn.resident_id)


@transaction.atomic
def release_restriction(*, alert: Alert, now: datetime | None = None) -> None:
    """What this person says from now on is for all their carers again. What they have said stays restricted."""
    now = now or timezone.now()
    Turn.objects.filter(speaker_of(alert), restricts_until__gt=now).update(restricts_until=now)
    nudges.alert_changed(alert.resident_id)
