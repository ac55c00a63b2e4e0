"""What one member of staff may read of an alert: its category, what was said, and what was done."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from caregivers import access
from caregivers.models import User
from companion.alerts.queries import restricted_episode
from companion.models import Alert, AlertEvent, Home, Turn

# What a safeguarding alert is called for everyone but the leads.
MASKED_CATEGORY = "check_on_resident"
MASKED_LABEL = "Please check on them"
ESCALATION_SILENT_FOR = timedelta(seconds=30)


@dataclass(frozen=True)
class Quote:
    # Empty for a press of the Help button.
    text: str
    at: datetime
    times: int


@dataclass
class Words:
    """One person's calls. The two ids go back with each step, to say how much the screen had shown."""

    turns: dict[int, Turn] = field(default_factory=dict)
    last_call: int = 0
    last_restricted_turn: int = 0
    # For a lead: the alert that holds a disclosure, even if it is one that Clara only suspected.
    restricted_alert: Alert | None = None
    # A tablet that was offline delivers its calls late, and the resident has waited since they spoke.
    said_offline_at: list[datetime] = field(default_factory=list)

    @property
    def quotes(self) -> list[Quote]:
        """In the order first said. Words that were repeated are given once, with the time of the latest."""
        times = defaultdict(list)
        for turn in sorted(self.turns.values(), key=lambda turn: (turn.at, turn.pk)):
            times["" if turn.pressed_help else turn.text].append(turn.at)
        return [Quote(text, said[-1], len(said)) for text, said in times.items()]


def words_of(alerts: list[Alert], user: User) -> dict[object, Words]:
    """By `Alert.person`."""
    words: dict[object, Words] = defaultdict(Words)
    person = {alert.pk: alert.person for alert in alerts}
    restricting = {alert.pk for alert in alerts if alert.is_safeguarding}
    calls = AlertEvent.objects.filter(alert__in=person, kind__in=AlertEvent.CALLS).select_related("turn")
    for call in calls.annotate(readable=access.has_readable_call(user)):
        theirs = words[person[call.alert_id]]
        theirs.last_call = max(theirs.last_call, call.pk)
        if call.turn and call.readable:
            theirs.turns[call.turn.pk] = call.turn
        if call.turn and call.turn.received_at:
            theirs.said_offline_at.append(call.turn.at)
        if call.turn and call.turn.restricts_until:
            restricting.add(call.alert_id)
    disclosures = [alert for alert in alerts if alert.pk in restricting]
    if disclosures and access.handles_safeguarding(user):
        for alert in disclosures:
            theirs = words[alert.person]
            theirs.restricted_alert = alert
            for turn in restricted_episode(alert):
                theirs.turns[turn.pk] = turn
                theirs.last_restricted_turn = max(theirs.last_restricted_turn, turn.pk)
    return words


def timeline_of(alerts: Iterable[Alert], for_lead: bool) -> list[AlertEvent]:
    """Oldest first. A step on an episode is stored once for each of its alerts, and is given once."""
    steps: dict[object, AlertEvent] = {}
    for alert in alerts:
        for event in alert.events.all():
            if alert.is_safeguarding and not for_lead:
                # It may name a channel, such as the safeguarding lead's pager.
                event.detail = ""
            if for_lead or event.kind not in AlertEvent.FOR_LEADS:
                steps[(event.kind, event.at, event.actor_id) if event.before else event.pk] = event
    return sorted(steps.values(), key=lambda event: (event.at, event.pk))


def shown_category(alert: Alert, handles_safeguarding: bool) -> str:
    return MASKED_CATEGORY if alert.is_safeguarding and not handles_safeguarding else alert.category


def shown_label(alert: Alert, handles_safeguarding: bool) -> str:
    return MASKED_LABEL if alert.is_safeguarding and not handles_safeguarding else alert.get_category_display()


def escalation_is_running(home: Home, now: datetime) -> bool:
    return home.escalation_ran_at is not None and abs(now - home.escalation_ran_at) < ESCALATION_SILENT_FOR
