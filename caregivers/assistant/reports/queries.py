"""Who may read a report, whom a new one may cover, and when old ones go."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet

from caregivers import access
from caregivers.assistant.ask.queries import Reader, residents_for
from caregivers.assistant.models.reports import Report
from caregivers.assistant.reports.core.artifacts import Person
from caregivers.assistant.reports.core.charter import Directory
from caregivers.models import User
from companion.models import Alert, Resident

_LINGERS = timedelta(days=1)
_COVERED = Report.residents.through.objects.filter(report=OuterRef("pk"))


def reports_for(user: User) -> QuerySet[Report]:
    """Those in which they may see every resident. One that covers nobody, or is still a question, is its author's."""
    if not user.gives_care:
        return Report.objects.none()
    reports = Report.objects.filter(~Exists(_COVERED.exclude(resident__in=access.residents_for(user))))
    reports = reports.filter(Q(author=user) | (Q(Exists(_COVERED)) & ~Q(state=Report.State.ASKING)))
    return reports if access.handles_safeguarding(user) else reports.filter(restricted=False)


def may_still_write(report: Report) -> bool:
    return report.author is None or reports_for(report.author).filter(pk=report.pk).exists()


def people_among(residents: QuerySet[Resident]) -> list[Person]:
    rows = residents.select_related("unit").defer("imported")
    return [
        Person(one.pk, one.name, str(one), one.room, one.unit.name if one.unit else "", one.record_id) for one in rows
    ]


def directory_for(reader: Reader, now: datetime) -> Directory:
    residents = residents_for(reader)
    people = people_among(residents)
    left = residents.filter(presence__in=(Resident.Presence.DISCHARGED, Resident.Presence.DIED))
    # Someone who has just left, or whose alert is still open, belongs in a handover.
    open_alert = Alert.objects.filter(resident=OuterRef("pk"), resolved_at=None)
    gone = left.exclude(Exists(open_alert)).exclude(left_at__gte=now - _LINGERS).values_list("pk", flat=True)
    return Directory(people, frozenset(gone), sorted({person.unit for person in people} - {""}))


def expired_reports(cutoff: datetime) -> QuerySet[Report]:
    """Written before the cutoff, signed or not, with nobody in them under a legal hold."""
    held = _COVERED.filter(resident__legal_hold=True)
    return Report.objects.filter(~Exists(held), created_at__lt=cutoff).order_by()
