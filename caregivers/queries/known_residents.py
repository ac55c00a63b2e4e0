"""Residents as a roster is compared with them, including those who were erased."""

from collections import defaultdict

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from caregivers.core.roster.identity import IDENTIFYING, erasure_marks
from caregivers.core.roster.register import Known
from caregivers.core.roster.values import STORED, Details, Entry
from caregivers.models.admission import ErasedIdentity, FormerRecord
from companion.models import Resident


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


def erasure_digests(details: Details) -> set[str]:
    """Keyed with the home's secret, so that the database alone cannot be used to test a guess at a name."""
    return {salted_hmac("clara.erased", mark, algorithm="sha256").hexdigest() for mark in erasure_marks(details)}


def erased_among(entries: list[Entry]) -> frozenset[str]:
    """The record ids of the rows that describe someone who was erased."""
    erased = set(ErasedIdentity.objects.values_list("digest", flat=True))
    return frozenset(
        entry.details["record_id"] for entry in entries if erased and erasure_digests(entry.details) & erased
    )
