"""What a roster would do to this home."""

from django.db.models import QuerySet
from django.utils import timezone

from caregivers.core.roster.dates import Order
from caregivers.core.roster.plan import Known, Plan, make_plan
from caregivers.core.roster.reading import read_roster
from caregivers.core.roster.values import STORED, Line
from caregivers.models import User
from caregivers.models.admission import RosterUpload
from companion.models import Home, Resident, Unit


def plan_import(lines: list[Line], date_order: Order | None = None) -> Plan:
    roster = read_roster(lines, today=Home.load().local_time().date(), date_order=date_order)
    columns = ["unit__name" if name == "unit" else name for name in STORED]
    residents = [
        Known(
            details={name: str(value or "") for name, value in zip(STORED, values, strict=True)},
            imported=imported,
            has_left=presence != Resident.Presence.HERE,
            has_died=presence == Resident.Presence.DIED,
        )
        for presence, imported, *values in Resident.objects.order_by().values_list("presence", "imported", *columns)
    ]
    return make_plan(roster, residents, list(Unit.objects.values_list("name", flat=True)))


def uploads_of(user: User) -> QuerySet[RosterUpload]:
    return RosterUpload.objects.filter(user=user, expires_at__gt=timezone.now())
