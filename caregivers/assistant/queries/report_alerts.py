"""The alerts that a report accounts for, masked as its readers need."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from caregivers.assistant.core.reports.artifacts import Charter, Kind
from caregivers.assistant.core.reports.charter import BadRequest
from caregivers.assistant.core.reports.records import Call, Caller, Moment, Said
from caregivers.queries.board import shown_label
from caregivers.queries.response_times import MISSES, timed
from companion.core.risk.tiers import SAFEGUARDING
from companion.models import Alert, AlertEvent
from moderator.models import Member

MOST_ALERTS = 3000


def covered_alerts(charter: Charter) -> QuerySet[Alert]:
    """A report on a group also covers the calls, from their circles, that were nobody's in particular."""
    residents = [person.id for person in charter.people]
    covered = Q(resident__in=residents)
    if charter.kind is Kind.HANDOVER or len(residents) > 1:
        circles = Member.objects.filter(resident__in=residents).values("circle__conversation")
        covered |= Q(resident=None, conversation__in=circles)
    return Alert.objects.filter(covered)


def alerts_in(charter: Charter) -> QuerySet[Alert]:
    alerts = covered_alerts(charter)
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
    steps = AlertEvent.objects.filter(alert__in=alerts_in(charter), undone=False)
    for event in steps.values(*columns, "turn__pressed_help"):
        events[event["alert"]].append(event)
    return [as_call(alert, events[alert.pk], charter, with_safeguarding) for alert in alerts]


def as_call(alert: Any, events: list[Any], charter: Charter, with_safeguarding: bool) -> Call:
    masked = alert.is_safeguarding and not with_safeguarding
    first = next((event for event in events if event["turn"]), None)
    private = bool(first and first["turn__restricted"])
    readable = first if not masked and (with_safeguarding or not private) else None
    by_button = bool(readable and readable["turn__pressed_help"])
    whose, words = alert.resident_id or _caller(alert), None
    if readable and not by_button and readable["turn__text"].strip():
        words = Said(f"turn:{readable['turn']}", whose, readable["turn__at"], readable["turn__text"])
    call = Call(
        source=f"alert:{alert.pk}",
        resident=whose,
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


def _caller(alert: Alert) -> Caller:
    name = alert.who if alert.caller else alert.who.lower()
    return Caller(name, ", ".join(filter(None, (alert.who, alert.where))))
