"""Comparing each resident's recent talk with their usual."""

from django.utils import timezone

from caregivers.actions.baselines import compare_with_usual
from caregivers.queries.baselines import STILL_RESIDENT
from companion.models import Resident
from companion.workers import at_leisure


async def watch_baselines() -> None:
    residents = Resident.objects.filter(presence__in=STILL_RESIDENT).values_list("pk", flat=True)
    # One at a time, with a rest after each.
    for resident_id in await at_leisure(lambda: list(residents)):
        await at_leisure(compare_with_usual, resident_id=resident_id, now=timezone.now())
