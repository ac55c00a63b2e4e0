"""Alerts as one member of staff may see them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import BooleanField, ExpressionWrapper

from caregivers import access
from caregivers.models import Role, User
from companion.models import Alert, AlertEvent, Home

# What a safeguarding alert is called for everyone but the leads.
MASKED_CATEGORY = "check_on_resident"
MASKED_LABEL = "Please check on them"
ESCALATION_SILENT_FOR = timedelta(seconds=30)
WORDS_SHOWN = 3


@dataclass(frozen=True)
class Card:
    alert: Alert
    label: str
    words: tuple[str, ...]
    may_resolve: bool
    # Whether it is this person's turn to hear it.
    sounds: bool

    outcomes = Alert.Outcome.choices


def shown_category(alert: Alert, handles_safeguarding: bool) -> str:
    return MASKED_CATEGORY if alert.is_safeguarding and not handles_safeguarding else alert.category


def shown_label(alert: Alert, handles_safeguarding: bool) -> str:
    return MASKED_LABEL if alert.is_safeguarding and not handles_safeguarding else alert.get_category_display()


def open_cards(user: User) -> list[Card]:
    """Unanswered before answered, urgent before the rest, then the longest wait."""
    lead = access.handles_safeguarding(user)
    units = set(user.units.values_list("pk", flat=True))
    rows = (
        access.alerts_for(user)
        .filter(resolved_at=None)
        .annotate(everyones=ExpressionWrapper(access.is_everyones(), BooleanField()))
        .select_related("resident__unit", "responder")
    )
    # An attended safeguarding alert waits for a lead, and is nobody else's business.
    alerts = [row for row in rows if lead or not (row.is_safeguarding and row.state == Alert.State.ATTENDED)]
    alerts.sort(key=lambda alert: (not alert.is_unanswered, not alert.is_immediate, alert.raised_at))
    words = words_of(alerts, user)
    return [
        Card(
            alert=alert,
            label=shown_label(alert, lead),
            words=tuple(words.get(alert.pk, ()))[-WORDS_SHOWN:],
            may_resolve=lead or not alert.is_safeguarding,
            sounds=alert.is_unanswered and (alert.everyones or _is_for(user, units, lead, alert)),
        )
        for alert in alerts
    ]


def words_of(alerts: Iterable[Alert], user: User) -> dict[int, list[str]]:
    """What the resident said, by alert, as far as this user may read it."""
    said = AlertEvent.objects.filter(access.has_readable_turn(user), alert__in=[alert.pk for alert in alerts])
    words: dict[int, list[str]] = {}
    for alert_id, text, layer in said.values_list("alert_id", "turn__text", "turn__trace__layer"):
        if layer != "button" and text not in words.setdefault(alert_id, []):
            words[alert_id].append(text)
    return words


def escalation_is_running(home: Home, now: datetime) -> bool:
    return home.escalation_ran_at is not None and now - home.escalation_ran_at < ESCALATION_SILENT_FOR


def _is_for(user: User, units: set[int], lead: bool, alert: Alert) -> bool:
    # Someone with no units of their own covers the whole home.
    if not units or alert.resident.unit_id in units or (lead and alert.is_safeguarding):
        return True
    return user.role == Role.NURSE and alert.reach >= Alert.Reach.NURSE
