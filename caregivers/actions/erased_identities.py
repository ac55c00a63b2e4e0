"""Keeping an old roster from admitting someone who was erased."""

from caregivers.core.roster.values import Details
from caregivers.models.admission import ErasedIdentity
from caregivers.queries.known_residents import erasure_digests, known_residents
from companion.models import Resident


def remember_erased(*, resident: Resident) -> None:
    """Call it before any of their rows is deleted, because their former ids are among those. It can be repeated."""
    described = [
        one for known in known_residents(Resident.objects.filter(pk=resident.pk)) for one in known.descriptions
    ]
    digests = {digest for details in described for digest in erasure_digests(details)}
    ErasedIdentity.objects.bulk_create([ErasedIdentity(digest) for digest in digests], ignore_conflicts=True)


def forget_erased(*, details: Details) -> None:
    """For someone who has really come back."""
    ErasedIdentity.objects.filter(digest__in=erasure_digests(details)).delete()
