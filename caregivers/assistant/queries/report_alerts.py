"""The alerts that a report accounts for, masked as its readers need."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from caregivers.assistant.core.reports.artifacts import Charter, Kind
from caregivers.assistant.core.reports.charter import BadRequest
from caregivers.assistant.core.reports.records import Call, Moment, Said
from caregivers.queries.board import shown_label
from caregivers.queries.response_times import MISSES, timed
from companion.core.risk.tiers import SAFEGUARDING
from companion.models import Alert, AlertEvent

MOST_ALERTS = 3000


def alerts_in(charter: Charter) -> QuerySet[Alert]:
    alerts = Alert.objects.filter(resident__in=[person.id for person in charter.people])
    during = Q(raised_at__range=(charter.start, charter.end))
    if charter.kind is Kind.HANDOVER:
        return alerts.filter(during | Q(resolved_at=None) | Q(resolved_at__range=(charter.start, timezone.now())))
    if charter.kind is Kind.FAMILY:
        disclosures = AlertEvent.objects.filter(turn__restricted=True).values("alert")
        alerts = alerts.exclude(category__in=SAFEGUARDING).exclude(pk__in=disclosures)
    return alerts.filter(during)


def calls_in(charter: Charter, *, with_safeguarding: bool) -> list[Call]:
    alerts = list(timed(alerts_in(charter), timezone.now()).order_by("raised_at", "pk")[: MOST_ALERTS + 1])
    if len(alerts) > MOST_ALERTS:
        raise BadRequest(f"A report can account for at most {MOST_ALERTS:,} alerts. Choose a shorter period.")
    events = defaultdict(list)
    columns = ("alert", "kind", "at", "actor__name", "detail", "turn", "turn__at", "turn__text", "turn__restricted")
    for event in AlertEvent.objects.filter(alert__in=alerts_in(charter)).values(*columns, "turn__trace__layer"):
        events[event["alert"]].append(event)
    return [as_call(alert, events[alert.pk], charter, with_safeguarding) for alert in alerts]


def as_call(alert: Any, events: list[Any], charter: Charter, with_safeguarding: bool) -> Call:
    masked = alert.is_safeguarding and not with_safeguarding
    first = next((event for event in events if event["turn"]), None)
    private = bool(first and first["turn__restricted"])
    readable = first if not masked and (with_safeguarding or not private) else None
    by_button = bool(readable and readable["turn__trace__layer"] == "button")
    words = None
    if readable and not by_button and readable["turn__text"].strip():
        words = Said(f"turn:{readable['turn']}", alert.resident_id, readable["turn__at"], readable["turn__text"])
    call = Call(
        source=f"alert:{alert.pk}",
        resident=alert.resident_id,
        category="" if masked else alert.category,
        label=shown_label(alert, with_safeguarding),
        urgent=alert.is_immediate,
        at=alert.raised_at,
        state=alert.state,
        closed_at=alert.resolved_at,
        outcome="" if masked else alert.get_outcome_display(),
        note="" if masked else alert.outcome_note.strip(),
        words=words,
        by_button=by_button,
        moments=tuple(Moment(one["kind"], one["at"], one["actor__name"] or "", one["detail"]) for one in events),
        wait=getattr(alert, "wait", None),
        missed=getattr(alert, "result", "") in MISSES,
        masked=masked,
        restricted=with_safeguarding and (alert.is_safeguarding or private),
    )
    # What was said, and what staff wrote on closing the alert, were never marked for the family.
    return replace(call, words=None, note="", moments=()) if charter.kind is Kind.FAMILY else call
