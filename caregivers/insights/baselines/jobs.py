"""Comparing each resident's recent talk with their usual."""

from django.utils import timezone

from caregivers.insights.baselines.actions import compare_with_usual
from caregivers.insights.baselines.queries import STILL_RESIDENT
from companion.models import Resident
from companion.runtime.threads import run_in_background


async def watch_baselines() -> None:
    residents = Resident.objects.filter(presence__in=STILL_RESIDENT).values_list("pk", flat=True)
    # One at a time, with a rest after each.
    for resident_id in await run_in_background(lambda: list(residents)):
        await run_in_background(compare_with_usual, resident_id=resident_id, now=timezone.now())
