"""Every row that is about a resident, found by following relations, so that a new table cannot be forgotten."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from django.apps import apps
from django.db.models import CASCADE, PROTECT, RESTRICT, Model, Q, QuerySet

from caregivers.assistant.models.reports import Report
from caregivers.models import AuditEntry
from companion.core.tiers import SAFEGUARDING
from companion.models import AlertEvent, Conversation, Resident, Turn
from moderator.models import Member

_CREDENTIAL = re.compile(r"digest|secret|password|(^|_)token$")
# Clara's own workings, which would pass for findings or show that there has been a disclosure.
_INTERNAL = ("suspicion", "restricts_until", "awaits_lead", "before")
Table = type[Model]
# The relations that lead from a table to Resident.
Route = tuple[Any, ...]


@cache
def routes() -> dict[Table, list[Route]]:
    """Furthest tables first, which is a safe order to delete in."""
    pointing: dict[Table, list[Any]] = defaultdict(list)
    for table in apps.get_models(include_auto_created=True):
        for field in [*table._meta.local_fields, *table._meta.local_many_to_many]:
            if field.is_relation and _makes_it_theirs(field):
                pointing[field.related_model].append(field)  # type: ignore[index]
    found: dict[Table, list[Route]] = defaultdict(list)

    def walk(target: Table, onward: Route) -> None:
        for field in pointing[target]:
            if field.model not in (Resident, *(step.model for step in onward)):
                found[field.model].append((field, *onward))
                walk(field.model, (field, *onward))

    walk(Resident, ())
    return dict(sorted(found.items(), key=lambda item: -max(map(len, item[1]))))


def to_erase(resident: Resident) -> Iterator[QuerySet[Any]]:
    """The audit log stays, and loses its link to them."""
    # In a group, the moderator, companions and guests repeat names and stories, and greet even a silent member.
    spoke_in = Turn.objects.filter(resident=resident, conversation__resident=None).values("conversation")
    sat_in = Member.objects.filter(resident=resident).values("circle__conversation")
    about_them = Q(conversation__in=spoke_in) | Q(conversation__in=sat_in, text__icontains=resident.name)
    # Another member's hold keeps those lines, and a guest's alert keeps the words that raised it or followed it.
    held = Turn.objects.filter(resident__legal_hold=True).values("conversation")
    calls = AlertEvent.objects.filter(alert__resident=None).exclude(turn=None).values("turn")
    kept = Q(conversation__in=held) | Q(pk__in=calls) | Q(speaker=Turn.Speaker.GUEST, restricted=True)
    yield Turn.objects.filter(about_them, resident=None).exclude(kept)
    for table, found in routes().items():
        # A shared report's list of residents is changed together with its text, by `remove_from_report`.
        if table not in (AuditEntry, Report.residents.through):
            yield _rows(table, found, resident)


def to_export(resident: Resident, *, with_safeguarding: bool) -> Iterator[QuerySet[Any]]:
    """Nearest tables first. A row that cites several people's words is not one resident's to take away."""
    for table, found in sorted(routes().items(), key=lambda item: min(map(len, item[1]))):
        if own := [route for route in found if not any(step.many_to_many for step in route)]:
            rows = _rows(table, own, resident)
            yield rows if with_safeguarding else _without_safeguarding(rows, found)


def exported_fields(table: Table) -> list[Any]:
    return [field for field in table._meta.fields if not _CREDENTIAL.search(field.name) and field.name not in _INTERNAL]


def _makes_it_theirs(field: Any) -> bool:
    """A table may set `erased_with_resident` to say whether an optional link makes its rows derived data."""
    if not field.many_to_many and field.remote_field.on_delete in (CASCADE, PROTECT, RESTRICT):
        return True
    shared = any(other.related_model is Resident for other in field.model._meta.many_to_many)
    holds_talk = field.model in (Turn, Conversation) or any(
        link.related_model in (Turn, Conversation) for link in field.model._meta.related_objects
    )
    is_own = field.name == "resident" and not holds_talk
    return getattr(field.model, "erased_with_resident", is_own or not (shared or holds_talk))


def _lookup(route: Route) -> str:
    return "__".join(step.name for step in route)


def _rows(table: Table, found: list[Route], resident: Resident) -> QuerySet[Any]:
    rows = table._base_manager.all()
    owner = next((route[0] for route in found if len(route) == 1 and route[0].name == "resident"), None)
    if owner and not owner.null:
        return rows.filter(resident=resident)
    theirs = Q()
    for route in found:
        theirs |= Q(pk__in=rows.filter(**{_lookup(route): resident}).values("pk"))
    # A row that names another resident as its own is that person's, whatever else it points at.
    return rows.filter(theirs, Q(resident=resident) | Q(resident=None) if owner else Q())


def _restricted(table: Table) -> Q:
    names = {field.name for field in table._meta.fields}
    marks = Q(restricted=True) if "restricted" in names else Q()
    return marks | Q(category__in=[category.value for category in SAFEGUARDING]) if "category" in names else marks


def _without_safeguarding(rows: QuerySet[Any], found: list[Route]) -> QuerySet[Any]:
    """Also leaves out whatever points at a restricted row, and whatever would show that one exists."""
    table = rows.model
    rows = rows.exclude(_restricted(table))
    for route in {whole[:end] for whole in found for end in range(1, len(whole))}:
        target = route[-1].related_model
        if marks := _restricted(target):
            derived = table._base_manager.filter(**{f"{_lookup(route)}__in": target._base_manager.filter(marks)})
            rows = rows.exclude(pk__in=derived.values("pk"))
    if table is Conversation:
        return rows.filter(pk__in=Turn.objects.filter(restricted=False).values("conversation"))
    if table is AlertEvent:
        return rows.exclude(kind__in=AlertEvent.FOR_LEADS)
    if table is AuditEntry:
        return rows.exclude(what__iregex="safeguard|restricted|abuse|scam")
    return rows
