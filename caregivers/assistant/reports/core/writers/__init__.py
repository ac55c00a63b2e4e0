"""The rule-based writer for each retrieval in data/steps.toml."""

from collections.abc import Callable

from caregivers.assistant.reports.core.desk import Desk
from caregivers.assistant.reports.core.writers import (
    alerts,
    conflicts,
    coverage,
    family,
    interests,
    mood,
    quotations,
    shift,
    timeline,
)

WRITERS: dict[str, Callable[[Desk], None]] = {
    "open_alerts": shift.open_alerts,
    "shift_alerts": shift.closed_alerts,
    "unsettled": shift.unsettled,
    "requests": shift.requests,
    "alerts": alerts.alerts,
    "other_alerts": alerts.other_alerts,
    "timeline": timeline.timeline,
    "company": family.company,
    "family_alerts": family.calls,
    "mood": mood.mood,
    "nights": mood.nights,
    "changes": mood.changes,
    "concerns": interests.concerns,
    "enjoyment": interests.enjoyment,
    "notes": quotations.notes,
    "words": quotations.words,
    "guidance": quotations.guidance,
    "conflicts": conflicts.conflicts,
    "coverage": coverage.coverage,
}
