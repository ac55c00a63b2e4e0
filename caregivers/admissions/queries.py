"""What a roster would do to this home, and the residents, present and erased, that it is compared with."""

from collections import defaultdict

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from caregivers.admissions.roster.dates import Order
from caregivers.admissions.roster.identity import IDENTIFYING, Identity, erasure_marks
from caregivers.admissions.roster.plan import ImportPlan, UnitNames, make_plan
from caregivers.admissions.roster.questions import Answers, describe
from caregivers.admissions.roster.reading import read_roster
from caregivers.admissions.roster.register import Known, Register
from caregivers.admissions.roster.table import Table, read_table
from caregivers.admissions.roster.values import STORED, Details, ListedPerson, RosterRefusal, RosterRow
from caregivers.models import User
from caregivers.models.admission import ErasedIdentity, FormerRecord, FormerUnitName, RosterUpload
from companion.models import Home, Resident, Unit
from companion.providers.child_reader import ChildReader, TooDemanding

MOST_DOUBLES_NAMED = 4

_reader = ChildReader(most_seconds=120)


def known_residents(residents: QuerySet[Resident]) -> list[Known]:
    former: dict[int, list[Details]] = defaultdict(list)
    for record in FormerRecord.objects.filter(resident__in=residents):
        names = {name: record.details[name] for name in IDENTIFYING if record.details.get(name)}
        former[record.resident_id].append(names | {"record_id": record.record_id})
    columns = ["unit__name" if name == "unit" else name for name in STORED]
    return [
        Known(
            details={name: str(value or "") for name, value in zip(STORED, values, strict=True)},
            imported=imported,
            pk=pk,
            former=tuple(former.get(pk, ())),
            has_left=presence != Resident.Presence.HERE,
            has_died=presence == Resident.Presence.DIED,
        )
        for pk, presence, imported, *values in residents.order_by("pk").values_list(
            "pk", "presence", "imported", *columns
        )
    ]


def details_of(resident: Resident) -> Details:
    """As a roster would list them. The resident need not be saved."""
    return {name: str(getattr(resident, name) or "") for name in STORED}


def likely_doubles(resident: Resident, among: QuerySet[Resident]) -> QuerySet[Resident]:
    """Those whose name, birthday or id is so like this resident's that they may be one person."""
    others = among.exclude(pk=resident.pk)
    register = Register(known_residents(others))
    alike = [*register.resembling(Identity.of(details_of(resident))), *register.with_id_like(resident.record_id)]
    return others.filter(pk__in=[one.pk for one in alike])


def likeness_of(newcomer: Resident, *, only_if_plain: bool = False) -> str:
    """What to ask before admitting them, if anything. A double is plain if the name and the birthday are the same."""
    if Resident.objects.filter(record_id=newcomer.record_id).exists():
        # The id itself is refused, and no answer can get past that.
        return ""
    doubles = [details_of(one) for one in likely_doubles(newcomer, Resident.objects.select_related("unit"))]
    if only_if_plain:
        person = Identity.of(details_of(newcomer))
        doubles = [one for one in doubles if person.born and Identity.of(one) == person]
    reasons = []
    if named := "; ".join(map(describe, doubles[:MOST_DOUBLES_NAMED])):
        reasons.append(f"Clara may already have this person, perhaps among those who have left: {named}.")
    if was_erased(newcomer):
        reasons.append("This looks like someone whose record was erased. Admit them only if they have come back.")
    return " ".join(reasons)


def was_erased(resident: Resident) -> bool:
    return ErasedIdentity.objects.filter(digest__in=erasure_digests(details_of(resident))).exists()


def erasure_digests(details: Details) -> set[str]:
    """Keyed with the home's secret, so that the database alone cannot be used to test a guess at a name."""
    return {salted_hmac("clara.erased", mark, algorithm="sha256").hexdigest() for mark in erasure_marks(details)}


def erased_among(entries: list[ListedPerson]) -> frozenset[str]:
    """The record ids of the rows that describe someone who was erased."""
    erased = set(ErasedIdentity.objects.values_list("digest", flat=True))
    return frozenset(
        entry.details["record_id"] for entry in entries if erased and erasure_digests(entry.details) & erased
    )


def read_file(content: bytes, sheet_name: str = "") -> Table:
    """In a process of its own, so that no file can take the memory of the one that answers calls."""
    try:
        return _reader.run(read_table, content, sheet_name)
    except TooDemanding:
        raise RosterRefusal(
            "The file needs far more memory or time to read than a roster does. Copy the roster alone to a new file."
        ) from None


def plan_import(lines: list[RosterRow], date_order: Order | None = None, answers: Answers | None = None) -> ImportPlan:
    roster = read_roster(lines, today=Home.load().local_time().date(), date_order=date_order)
    units = UnitNames(
        present=list(Unit.objects.values_list("name", flat=True)),
        former=dict(FormerUnitName.objects.values_list("name", "unit__name")),
    )
    residents = known_residents(Resident.objects.all())
    return make_plan(roster, residents, units, answers or {}, erased_among(roster.entries))


def uploads_of(user: User) -> QuerySet[RosterUpload]:
    return RosterUpload.objects.filter(user=user, expires_at__gt=timezone.now())
