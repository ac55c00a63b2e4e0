"""What the assistant does when something happens in the companion."""

from datetime import timedelta
from typing import Any

from django.dispatch import receiver

from caregivers.assistant.models.reports import Report
from companion.models import Turn
from companion.signals import turns_restricted

_LONGEST_WRITING = timedelta(days=1)


@receiver(turns_restricted)
def restrict_reports_that_quote(turns: list[int], **_: Any) -> None:
    """The report goes to the leads whole, because a signed one must not change. Others can ask for a new one."""
    said_at = Turn.objects.filter(pk__in=turns).earliest("at").at
    # Reading every report's workings would hold up the alert. None that is older can quote these turns.
    recent = Report.objects.filter(created_at__gte=said_at - _LONGEST_WRITING)
    recent.filter(work__sources__has_any_keys=[f"turn:{pk}" for pk in turns]).update(restricted=True)
