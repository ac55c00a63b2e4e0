"""Each resident at a glance, and the versions of their notes."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import OuterRef, QuerySet, Subquery

from caregivers import access
from caregivers.models import User
from companion.core.vocabulary import Emotion
from companion.models import Device, Note, Resident, Turn

# A connected tablet is marked as seen at least once a minute.
ONLINE_WITHIN = timedelta(seconds=90)
MOOD_LASTS = timedelta(hours=12)
_SETTLED = ("", Emotion.CALM, Emotion.NEUTRAL)


@dataclass(frozen=True)
class Glance:
    resident: Resident
    # The last feeling heard lately; empty if they have not talked lately.
    mood: str
    mood_at: datetime | None
    talked_at: datetime | None
    paired: bool
    seen_at: datetime | None
    online: bool

    @property
    def unsettled(self) -> bool:
        return self.mood not in _SETTLED

    @property
    def offline(self) -> bool:
        return self.paired and not self.online


def is_online(seen_at: datetime | None, now: datetime) -> bool:
    return seen_at is not None and now - seen_at < ONLINE_WITHIN


def glances(user: User, residents: QuerySet[Resident], now: datetime) -> list[Glance]:
    """The unsettled first. Each subquery is a short walk of the index on resident, speaker and time."""
    said = access.turns_for(user).filter(resident=OuterRef("pk"), speaker=Turn.Speaker.RESIDENT).order_by("-at", "-pk")
    felt = said.filter(at__gte=now - MOOD_LASTS).exclude(emotion__in=["", Emotion.NEUTRAL.value])
    rows = residents.select_related("unit").annotate(
        talked_at=Subquery(said.values("at")[:1]),
        mood=Subquery(felt.values("emotion")[:1]),
        mood_at=Subquery(felt.values("at")[:1]),
    )
    seen: dict[int, datetime | None] = {}
    for pk, at in Device.objects.filter(resident__in=residents, revoked_at=None).values_list("resident", "seen_at"):
        seen[pk] = max(filter(None, (at, seen.get(pk))), default=None)
    found = [
        Glance(
            resident=row,
            mood=row.mood or (Emotion.NEUTRAL if row.talked_at and now - row.talked_at < MOOD_LASTS else ""),
            mood_at=row.mood_at,
            talked_at=row.talked_at,
            paired=row.pk in seen,
            seen_at=seen.get(row.pk),
            online=is_online(seen.get(row.pk), now),
        )
        for row in rows.defer("imported")
    ]
    return sorted(found, key=lambda glance: not glance.unsettled)


def awaiting_consent(residents: QuerySet[Resident]) -> QuerySet[Resident]:
    waiting = (Resident.Consent.NOT_RECORDED, Resident.Consent.TO_REVIEW)
    return residents.filter(presence=Resident.Presence.HERE, consent__in=waiting)


def with_history(resident: Resident, notes: Iterable[Note]) -> list[tuple[Note, list[Note]]]:
    """Each note with its earlier versions, newest first."""
    replaced = resident.notes.exclude(amendment=None).select_related("author").in_bulk()
    histories = []
    for note in notes:
        versions = [note]
        while earlier := replaced.get(versions[-1].amends_id):
            versions.append(earlier)
        histories.append((note, versions[1:]))
    return histories


def newest_version(note: Note) -> Note:
    while later := Note.objects.filter(amends=note).select_related("author").first():
        note = later
    return note
