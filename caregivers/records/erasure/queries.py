"""Erasures that have begun and are not yet finished."""

from django.db.models import QuerySet

from caregivers.models.deletion import Erasure
from companion.models import Resident


def partly_erased() -> QuerySet[Resident]:
    return Resident.objects.filter(pk__in=Erasure.objects.values("resident_number"))


def is_being_erased(resident: Resident) -> bool:
    return Erasure.objects.filter(resident_number=resident.pk).exists()


def awaiting_clean_disk() -> QuerySet[Erasure]:
    """Their rows have gone, but copies may remain in the data folder."""
    return Erasure.objects.exclude(resident_number__in=Resident.objects.values("pk"))
