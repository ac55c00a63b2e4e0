"""Changes from residents' usual talk, and who cannot be watched for them."""

from datetime import datetime

from django.db.models import QuerySet

from caregivers import access
from caregivers.models import User
from caregivers.models.screening import BaselineChange, BaselineWatch
from companion.core.risk.context import DISTRESSED
from companion.core.understanding import baseline
from companion.core.vocabulary import Emotion
from companion.models import Home, Resident
from companion.models.conversations import SPOKEN

STILL_RESIDENT = (Resident.Presence.HERE, Resident.Presence.HOSPITAL)


def changes_for(user: User) -> QuerySet[BaselineChange]:
    changes = BaselineChange.objects.filter(resident__in=access.residents_for(user))
    return changes.select_related("resident__unit", "seen_by")


def open_changes(user: User) -> QuerySet[BaselineChange]:
    """Those that no senior has marked seen, newest first."""
    return changes_for(user).filter(seen_at=None, resident__presence__in=STILL_RESIDENT)


def watches_for(user: User) -> QuerySet[BaselineWatch]:
    residents = access.residents_for(user).filter(presence__in=STILL_RESIDENT)
    return BaselineWatch.objects.filter(resident__in=residents).select_related("resident").order_by("resident")


def recent_messages(resident: Resident, home: Home, now: datetime) -> list[baseline.SpokenMessage]:
    """Without restricted turns, because every nurse reads the flags."""
    turns = resident.turns.filter(SPOKEN, restricted=False, at__gte=now - baseline.LOOK_BACK)
    return [
        baseline.SpokenMessage(home.local_time(at), emotion == Emotion.CONFUSED, distress >= DISTRESSED)
        for at, emotion, distress in turns.values_list("at", "emotion", "distress")
    ]
