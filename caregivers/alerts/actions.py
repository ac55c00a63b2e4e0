"""A member of staff's steps on an episode, with the checks and the audit that the pages and the API share."""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from caregivers import access, audit
from caregivers.alerts.cards import card_of
from caregivers.models import User
from companion.alerts import actions as alert_actions
from companion.alerts import corrections
from companion.alerts.restriction import release_restriction
from companion.core.tiers import Category
from companion.models import Alert, AlertEvent

LARGEST_ID = 2**63 - 1


def acknowledge(*, user: User, alert: Alert, seen: int | None = None, via: str = "") -> Alert:
    alert = alert_actions.acknowledge(alert=alert, actor=user, as_lead=access.handles_safeguarding(user), seen=seen)
    audit.changed(user, f"alert acknowledged{via}", alert.resident)
    return alert


def attend(*, user: User, alert: Alert, seen: int | None = None, via: str = "") -> Alert:
    alert = alert_actions.attend(alert=alert, actor=user, as_lead=access.handles_safeguarding(user), seen=seen)
    audit.changed(user, f"alert attended{via}", alert.resident)
    return alert


def resolve(
    *,
    user: User,
    alert: Alert,
    outcome: str,
    note: str,
    seen: int | None = None,
    seen_turn: int | None = None,
    via: str = "",
) -> Alert:
    """What follows a disclosure raises no call of its own, so a lead's page also says which turn it showed last."""
    if not access.may_resolve(user, alert):
        raise PermissionDenied("You cannot resolve this alert.")
    if seen_turn is not None and card_of(alert, user).words.last_restricted_turn > seen_turn:
        raise alert_actions.AlertRefusal("They have said more. Read it before you resolve this.")
    as_lead = access.handles_safeguarding(user)
    alert = alert_actions.resolve(alert=alert, actor=user, outcome=outcome, note=note, as_lead=as_lead, seen=seen)
    audit.changed(user, f"alert resolved{via}", alert.resident)
    return alert


def undo(*, user: User, alert: Alert, via: str = "") -> Alert:
    alert = corrections.undo_step(alert=alert, actor=user)
    audit.changed(user, f"alert step undone{via}", alert.resident)
    return alert


def correct(*, user: User, alert: Alert, category: str, via: str = "") -> Alert:
    if not access.may_resolve(user, alert):
        raise PermissionDenied("You cannot correct this alert.")
    as_lead = access.handles_safeguarding(user)
    alert = corrections.correct_category(alert=alert, category=Category(category), actor=user, as_lead=as_lead)
    audit.changed(user, f"alert category corrected{via}", alert.resident)
    return alert


@transaction.atomic
def release(*, user: User, alert: Alert) -> Alert:
    """It goes on the alert's timeline and not in the audit log, which managers read."""
    if not access.handles_safeguarding(user):
        raise PermissionDenied
    release_restriction(alert=alert)
    AlertEvent.objects.create(alert=alert, kind=AlertEvent.Kind.RELEASED, actor=user)
    return alert
