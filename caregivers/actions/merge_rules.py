"""What becomes of two rows of which a resident may have only one, when their two records are merged."""

from django.db.models import F, Model

from caregivers.actions.row_merging import MergeRefusal, Rule, join_rows
from caregivers.models.screening import BaselineChange, BaselineWatch
from companion.core.risk.tiers import Tier
from companion.models import Alert, Check, Turn
from moderator.models import ComfortFeedback, Member


def _join_open_alerts(one: Alert, other: Alert) -> None:
    """The more pressing call goes on, with the history of both. It is never made to wait longer than either would."""
    kept, dropped = sorted((one, other), key=_pressure, reverse=True)
    kept.tier = max(kept.tier, dropped.tier, key=lambda tier: Tier(tier).rank)
    kept.raised_at = min(kept.raised_at, dropped.raised_at)
    kept.reach = max(kept.reach, dropped.reach)
    kept.awaits_lead |= dropped.awaits_lead
    kept.ring_deferred |= dropped.ring_deferred
    kept.next_step_at = min(filter(None, (kept.next_step_at, dropped.next_step_at)), default=None)
    # Each alert numbers its rings from one, and a delivery is known by its ring. A new number tells staff again.
    dropped.deliveries.update(alert=kept, ring=F("ring") + kept.ring)
    kept.ring += dropped.ring + 1
    kept.save()
    join_rows(kept, dropped, RULES)


def _pressure(alert: Alert) -> tuple[bool, int, bool]:
    return alert.is_unanswered, Tier(alert.tier).rank, alert.state != Alert.State.ATTENDED


def _wait_for_checks(one: Check, other: Check) -> None:
    raise MergeRefusal("Clara has just asked on both tablets whether to fetch someone. Try again in a minute.")


def _keep_both_turns(one: Turn, other: Turn) -> None:
    """One of them is enough to recognise a message that a tablet sends again."""
    Turn.objects.filter(pk=other.pk).update(message_id="")


def _join_places(one: Member, other: Member) -> None:
    kept, dropped = sorted((one, other), key=lambda place: (place.state != Member.State.PRESENT, not place.watching))
    join_rows(kept, dropped, RULES)


def _keep_later_feedback(one: ComfortFeedback, other: ComfortFeedback) -> None:
    """As when someone changes their mind about a topic."""
    earlier, later = sorted((one, other), key=lambda feedback: feedback.given_at)
    join_rows(later, earlier, RULES)


def _keep_unseen_change(one: BaselineChange, other: BaselineChange) -> None:
    unseen, seen = sorted((one, other), key=lambda change: change.seen_at is not None)
    join_rows(unseen, seen, RULES)


def _keep_either(one: Model, other: Model) -> None:
    """For rows that Clara works out again by herself."""
    join_rows(one, other, RULES)


RULES: dict[type[Model], Rule] = {
    Alert: _join_open_alerts,
    BaselineChange: _keep_unseen_change,
    BaselineWatch: _keep_either,
    Check: _wait_for_checks,
    ComfortFeedback: _keep_later_feedback,
    Member: _join_places,
    Turn: _keep_both_turns,
}
