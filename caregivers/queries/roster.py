"""What a roster would do to this home."""

from django.db.models import QuerySet
from django.utils import timezone

from caregivers.core.roster.dates import Order
from caregivers.core.roster.plan import Plan, UnitNames, make_plan
from caregivers.core.roster.questions import Answers
from caregivers.core.roster.reading import read_roster
from caregivers.core.roster.table import Table, read_table
from caregivers.core.roster.values import Line, RosterRefusal
from caregivers.models import User
from caregivers.models.admission import FormerUnitName, RosterUpload
from caregivers.queries.known_residents import erased_among, known_residents
from companion.models import Home, Resident, Unit
from companion.providers.child_reader import ChildReader, TooDemanding

_reader = ChildReader(most_seconds=120)


def read_file(content: bytes, sheet_name: str = "") -> Table:
    """In a process of its own, so that no file can take the memory of the one that answers calls."""
    try:
        return _reader.run(read_table, content, sheet_name)
    except TooDemanding:
        raise RosterRefusal(
            "The file needs far more memory or time to read than a roster does. Copy the roster alone to a new file."
        ) from None


def plan_import(lines: list[Line], date_order: Order | None = None, answers: Answers | None = None) -> Plan:
    roster = read_roster(lines, today=Home.load().local_time().date(), date_order=date_order)
    units = UnitNames(
        present=list(Unit.objects.values_list("name", flat=True)),
        former=dict(FormerUnitName.objects.values_list("name", "unit__name")),
    )
    residents = known_residents(Resident.objects.all())
    return make_plan(roster, residents, units, answers or {}, erased_among(roster.entries))


def uploads_of(user: User) -> QuerySet[RosterUpload]:
    return RosterUpload.objects.filter(user=user, expires_at__gt=timezone.now())
