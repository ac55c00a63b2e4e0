"""Clearing away what is kept for a while about staff's forms."""

from django.utils import timezone

from caregivers.actions.submissions import forget_old_submissions
from caregivers.actions.unsaved_forms import discard_expired_forms
from companion.workers import at_leisure


async def expire_forms() -> None:
    await at_leisure(_expire)


def _expire() -> None:
    now = timezone.now()
    discard_expired_forms(now=now)
    forget_old_submissions(now=now)
