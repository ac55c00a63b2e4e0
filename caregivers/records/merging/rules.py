"""What becomes of two rows of which a resident may have only one, when their two records are merged."""

from django.db.models import F, Model
from django.utils import timezone

from caregivers.models.screening import BaselineChange, BaselineWatch
from caregivers.records.merging.rows import MergeRefusal, Rule, join_rows
from companion.alerts.corrections import merge_alerts
from companion.models import Alert, Check, Turn
from moderator.models import ComfortFeedback, Member


def _join_open_alerts(one: Alert, other: Alert) -> None:
    """An unanswered call is the one that goes on, so that its timers do not start again."""
    kept, dropped = sorted((one, other), key=lambda alert: not alert.is_unanswered)
    # Each alert numbers its rings from one, and a delivery is known by its ring. A new number tells staff again.
    dropped.deliveries.update(alert=kept, ring=F("ring") + kept.ring)
    kept.ring += dropped.ring + 1
    merge_alerts(dropped, into=kept, now=timezone.now()).save()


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
