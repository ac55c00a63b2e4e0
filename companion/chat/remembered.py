"""What this process keeps in memory, so that it can hear a call and say where it is without the database.

Every paired tablet is kept, because one that reconnects during an outage may reach a process that has never seen it.
Tokens are kept as digests. Memory is never enough to read or store anything: that always asks the database whether
the tablet is still paired.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from companion import credentials
from companion.core.situation import Exchange, Situation, TriggerPhrase
from companion.core.tiers import Category, Tier
from companion.knowledge.situation import HISTORY_TURNS, trigger_phrases
from companion.models import Check, Device, Resident, Unit
from companion.runtime.threads import run_read_only

# What was said stays in memory for no longer than this after the resident's last message.
WORDS_KEPT_FOR = timedelta(minutes=10)

# Other apps add functions that give where each resident in a circle sits, by the resident's id and the circle's.
Seats = dict[tuple[int, int], str]
SEAT_FINDERS: list[Callable[[], Seats]] = []


@dataclass(frozen=True)
class Tablet:
    token_digest: str
    device_id: int
    resident_id: int
    room: str
    unit_id: int | None
    unit_name: str | None

    def place(self, circle: int | None = None) -> str:
        """Where a call comes from: that circle's place if they sit in it, or else their room."""
        if circle and (seat := _seats.get((self.resident_id, circle))):
            return seat
        return Resident(room=self.room, unit=Unit(name=self.unit_name) if self.unit_name else None).place


_tablets: dict[str, Tablet] = {}
_seats: Seats = {}
_trigger_phrases: tuple[TriggerPhrase, ...] = ()
_pending_checks: dict[int, Category] = {}
_histories: dict[int, tuple[Exchange, ...]] = {}


async def remember_tablets() -> None:
    await run_read_only(_read_afresh)


def tablet_with(token: str | None) -> Tablet | None:
    return _tablets.get(credentials.digest(token)) if token else None


def latest(tablet: Tablet) -> Tablet:
    """The resident may have moved room since their tablet connected."""
    return _tablets.get(tablet.token_digest, tablet)


def note_tablet(device: Device) -> Tablet:
    """For a device that the database has just vouched for, with its resident and unit loaded."""
    resident = device.resident
    unit_name = resident.unit.name if resident.unit else None
    tablet = Tablet(device.token_digest, device.pk, resident.pk, resident.room, resident.unit_id, unit_name)
    _tablets[tablet.token_digest] = tablet
    return tablet


def note_message(resident_id: int, earlier: tuple[Exchange, ...], said: Exchange) -> None:
    """The next message may answer this one, or go on from it."""
    _histories[resident_id] = (*earlier, said)[-HISTORY_TURNS:]
    if said.tier is Tier.CHECK:
        _pending_checks[resident_id] = said.category or Category.HELP
    else:
        _pending_checks.pop(resident_id, None)


def situation_of(resident_id: int | None) -> Situation:
    """As much as the risk screen needs."""
    return Situation(
        now=timezone.now(),
        trigger_phrases=_trigger_phrases,
        history=_histories.get(resident_id, ()) if resident_id else (),
        pending_check=_pending_checks.get(resident_id) if resident_id else None,
    )


def _read_afresh() -> None:
    global _tablets, _seats, _trigger_phrases, _pending_checks
    paired = Device.objects.filter(revoked_at=None).order_by()
    columns = ("token_digest", "pk", "resident", "resident__room", "resident__unit", "resident__unit__name")
    _tablets = {row[0]: Tablet(*row) for row in paired.values_list(*columns)}
    _seats = {whose: place for find in SEAT_FINDERS for whose, place in find().items()}
    _trigger_phrases = trigger_phrases()
    _pending_checks = {pk: Category(category) for pk, category in Check.objects.values_list("resident", "category")}
    now = timezone.now()
    for resident_id, history in _histories.copy().items():
        if abs(now - history[-1].at) > WORDS_KEPT_FOR:
            _histories.pop(resident_id, None)
