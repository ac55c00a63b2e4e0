"""Clearing away what is kept for a while about staff's forms."""

from django.utils import timezone

from caregivers.portal.submissions.actions import discard_expired_forms, forget_old_submissions
from companion.runtime.threads import run_in_background


async def expire_forms() -> None:
    await run_in_background(_expire)


def _expire() -> None:
    now = timezone.now()
    discard_expired_forms(now=now)
    forget_old_submissions(now=now)
