"""What is on a resident's record, as far as one reader may see it. Answers and reports draw on nothing else."""

from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.functions import ExtractHour
from django.urls import reverse

from caregivers import access
from caregivers.alerts.queries import shown_category, shown_label
from caregivers.assistant.ask.core.evidence import Evidence
from caregivers.assistant.periods import Period
from caregivers.models import User
from caregivers.residents.names import Named
from companion.models import Alert, Home, Note, Resident, Turn
from companion.models.conversations import SPOKEN

# A member of staff, or None for the console, which sees every resident but no safeguarding matter.
Reader = User | None

# A night or an evening is often written up on the next shift.
_WRITTEN_UP_WITHIN = timedelta(hours=12)


def residents_for(reader: Reader) -> QuerySet[Resident]:
    return access.residents_for(reader) if reader else Resident.objects.all()


def said_by(reader: Reader, resident: Resident, period: Period) -> QuerySet[Turn]:
    """Their own words, alone or in a circle. Clara's lines are not evidence."""
    turns = access.turns_for(reader) if reader else Turn.objects.filter(restricted=False)
    return _during(turns.filter(SPOKEN, resident=resident), "at", period)


def notes_on(reader: Reader, resident: Resident, period: Period) -> QuerySet[Note]:
    """The current version of each."""
    notes = Note.objects.filter(resident=resident, resident__in=residents_for(reader), amendment=None)
    if not period.part:
        return _during(notes, "written_at", period)
    later = Period(period.start, period.end + _WRITTEN_UP_WITHIN)
    about = _during(notes.filter(text__icontains=period.part), "written_at", later)
    return notes.filter(Q(pk__in=_during(notes, "written_at", period).values("pk")) | Q(pk__in=about.values("pk")))


def alerts_of(reader: Reader, resident: Resident, period: Period) -> QuerySet[Alert]:
    """These rows hold safeguarding categories and outcomes: show them through `evidence_for`, which masks them."""
    return _during(Alert.objects.filter(resident=resident, resident__in=residents_for(reader)), "raised_at", period)


def evidence_for(reader: Reader, resident: Resident, period: Period, *, most: int | None = None) -> list[Evidence]:
    """Oldest first; with `most`, only that many of the newest. Empty for a resident outside the reader's scope."""
    home, lead = Home.load(), reader is not None and access.handles_safeguarding(reader)
    turns = said_by(reader, resident, period).order_by("-at", "-pk").defer("trace")
    found = [
        *(_said(turn, resident, home) for turn in turns[:most]),
        *(_noted(note, home) for note in notes_on(reader, resident, period).select_related("author")[:most]),
        *(_alerted(alert, resident, home, lead) for alert in alerts_of(reader, resident, period)[:most]),
    ]
    found.sort(key=lambda evidence: evidence.at.timestamp())
    return found[-most:] if most else found


def _during(rows: QuerySet[Any], column: str, period: Period) -> QuerySet[Any]:
    rows = rows.filter(**{f"{column}__lte": period.end})
    if period.start:
        rows = rows.filter(**{f"{column}__gte": period.start})
    if period.part:
        rows = rows.alias(hour=ExtractHour(column, tzinfo=period.end.tzinfo)).filter(hour__in=period.hours)
    return rows


def _said(turn: Turn, resident: Resident, home: Home) -> Evidence:
    at, url = home.local_time(turn.at), reverse("cited_turn", args=[turn.pk])
    return Evidence("turn", turn.pk, resident.pk, at, turn.text, url, "", turn.category, turn.emotion, turn.restricted)


def _noted(note: Note, home: Home) -> Evidence:
    at, url = home.local_time(note.written_at), reverse("cited_note", args=[note.pk])
    return Evidence("note", note.pk, note.resident_id, at, note.text, url, note.author.name if note.author else "")


def _alerted(alert: Alert, resident: Resident, home: Home, lead: bool) -> Evidence:
    text = f"{shown_label(alert, lead)}."
    if not alert.resolved_at:
        text += " Still open."
    elif lead or not alert.is_safeguarding:
        text += f" Outcome: {alert.get_outcome_display() or 'Resolved'}. {alert.outcome_note}".rstrip()
    else:
        text += " Resolved."
    at, url = home.local_time(alert.raised_at), reverse("alert", args=[alert.pk])
    category, restricted = shown_category(alert, lead), lead and alert.is_safeguarding
    return Evidence("alert", alert.pk, resident.pk, at, text, url, category=category, restricted=restricted)


def names_of(residents: QuerySet[Resident]) -> list[Named]:
    columns = ("pk", "first_name", "last_name", "preferred_name", "room", "record_id")
    return [Named(*row) for row in residents.values_list(*columns)]
