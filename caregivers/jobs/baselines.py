"""Comparing each resident's recent talk with their usual."""

from django.utils import timezone

from caregivers.actions.baselines import compare_with_usual
from caregivers.queries.baselines import STILL_RESIDENT
from companion.models import Resident
from companion.workers import in_database


async def watch_baselines() -> None:
    residents = Resident.objects.filter(presence__in=STILL_RESIDENT).values_list("pk", flat=True)
    # One at a time, so that a call for help never waits for a whole round.
    for resident_id in await in_database(lambda: list(residents)):
        await in_database(compare_with_usual, resident_id=resident_id, now=timezone.now())
