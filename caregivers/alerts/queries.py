"""Alerts as one member of staff may see them: one card for each person, with what was said and done."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db.models import BooleanField, ExpressionWrapper
from django.utils import timezone
from django.utils.crypto import salted_hmac

from caregivers import access
from caregivers.models import Role, User
from companion.alerts.queries import restricted_episode, restricted_until
from companion.core.tiers import Category, Tier
from companion.models import Alert, AlertEvent, Home, Turn

State = Alert.State

# What a safeguarding alert is called for everyone but the leads.
MASKED_CATEGORY = "check_on_resident"
MASKED_LABEL = "Please check on them"
ESCALATION_SILENT_FOR = timedelta(seconds=30)
# This many cards about one thing are folded together, so that a call about something else is not lost among them.
GROUP_FROM = 4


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
    calls = AlertEvent.objects.filter(alert__in=person, kind__in=AlertEvent.CALLS).select_related("turn")
    for call in calls.annotate(readable=access.has_readable_call(user)):
        theirs = words[person[call.alert_id]]
        theirs.last_call = max(theirs.last_call, call.pk)
        if call.turn and call.readable:
            theirs.turns[call.turn.pk] = call.turn
        if call.turn and call.turn.received_at:
            theirs.said_offline_at.append(call.turn.at)
    disclosures = [alert for alert in alerts if alert.is_safeguarding]
    if disclosures and access.handles_safeguarding(user):
        for alert in disclosures:
            theirs = words[alert.person]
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


@dataclass
class Card:
    """One person's episode."""

    alerts: list[Alert]
    viewer: User
    for_lead: bool
    words: Words
    # The alerts that it is this viewer's turn to hear.
    sounding: list[Alert] = field(default_factory=list)
    group: str = ""

    outcomes = Alert.Outcome.choices

    def __post_init__(self) -> None:
        # The first is the one that the card is named after, and that its steps are addressed to.
        self.alerts.sort(
            key=lambda one: (self._is_masked(one), not one.is_immediate, one.category == Category.HELP, one.pk)
        )
        self.alert = self.alerts[0]
        self.key = "episode-" + _opaque(self.alert.person)
        self.tier = Tier.IMMEDIATE if any(one.is_immediate for one in self.alerts) else Tier.SOON
        self.state = min((one.state for one in self.alerts), key=State.values.index)
        self.since = min([one.raised_at for one in self.alerts] + self.words.said_offline_at)

    @property
    def label(self) -> str:
        """A masked alert is named only when the others would not bring a carer as fast."""
        named = [one for one in self.alerts if not self._is_masked(one)]
        shown = named if any(one.tier == self.tier for one in named) else self.alerts
        return " · ".join(dict.fromkeys(shown_label(one, self.for_lead) for one in shown))

    @property
    def sounds(self) -> bool:
        return bool(self.sounding)

    @property
    def is_unanswered(self) -> bool:
        return any(one.is_unanswered for one in self.alerts)

    @property
    def reach(self) -> int:
        return max((one.reach for one in self.alerts if one.is_unanswered), default=Alert.Reach.UNIT)

    @property
    def called_again(self) -> bool:
        """It is waiting, though someone has answered before and may be in the room now."""
        return self.is_unanswered and any(one.responder_id or one.sounded_at > one.raised_at for one in self.alerts)

    @property
    def answered(self) -> Alert | None:
        """The alert that says who is coming or, failing that, who came."""
        answered = [one for one in self.alerts if one.responder_id]
        return min(answered, key=lambda one: one.state != State.ACKNOWLEDGED, default=None)

    @property
    def is_mine(self) -> bool:
        return any(one.responder_id == self.viewer.pk for one in self.alerts) or self.disclosure is not None

    @property
    def disclosure(self) -> Alert | None:
        return next((one for one in self.alerts if self.for_lead and one.is_safeguarding), None)

    @property
    def restricted_until(self) -> datetime | None:
        return restricted_until(self.disclosure, timezone.now()) if self.disclosure else None

    @property
    def may_resolve(self) -> bool:
        return not self._is_masked(self.alert)

    @property
    def next_step(self) -> str:
        if self.is_unanswered:
            return "acknowledge"
        if self.for_lead and any(one.awaits_lead for one in self.alerts):
            return "follow_up"
        return "attend" if self.state == State.ACKNOWLEDGED else "resolve"

    @property
    def subject(self) -> Alert | None:
        """The alert that says what the card is about, if it is about one thing. Pressing Help as well adds nothing."""
        specific = [one for one in self.alerts if one.category != Category.HELP] or self.alerts
        return specific[0] if len(specific) == 1 and not specific[0].is_safeguarding else None

    def _is_masked(self, alert: Alert) -> bool:
        return alert.is_safeguarding and not self.for_lead


def shown_category(alert: Alert, handles_safeguarding: bool) -> str:
    return MASKED_CATEGORY if alert.is_safeguarding and not handles_safeguarding else alert.category


def shown_label(alert: Alert, handles_safeguarding: bool) -> str:
    return MASKED_LABEL if alert.is_safeguarding and not handles_safeguarding else alert.get_category_display()


def open_cards(user: User) -> list[Card]:
    """Unanswered before answered, urgent before the rest, a lone call before a group, then the longest wait."""
    lead = access.handles_safeguarding(user)
    units = set(user.units.values_list("pk", flat=True))
    rows = (
        access.alerts_for(user)
        .filter(resolved_at=None)
        .annotate(everyones=ExpressionWrapper(access.is_everyones(), BooleanField()))
        .select_related("resident__unit", "responder")
    )
    alerts: list[Alert] = list(rows if lead else rows.exclude(access.is_left_for_lead()))
    episodes = defaultdict(list)
    for alert in alerts:
        episodes[alert.person].append(alert)
    words = words_of(alerts, user)
    cards = [
        Card(episode, user, lead, words[person], [one for one in episode if _sounds_for(user, units, lead, one)])
        for person, episode in episodes.items()
    ]
    _group(cards)
    return sorted(cards, key=_place_on_board)


def card_of(alert: Alert, user: User) -> Card:
    """The episode that an open alert is part of. An alert that is on no board of theirs stands alone."""
    lead = access.handles_safeguarding(user)
    episode = alert.same_person().filter(resolved_at=None).select_related("resident__unit", "responder")
    alerts = list(episode if lead else episode.exclude(access.is_left_for_lead()))
    if alert not in alerts:
        alerts = [alert]
    return Card(alerts, user, lead, words_of(alerts, user)[alert.person])


def escalation_is_running(home: Home, now: datetime) -> bool:
    return home.escalation_ran_at is not None and abs(now - home.escalation_ran_at) < ESCALATION_SILENT_FOR


def _group(cards: list[Card]) -> None:
    alike = defaultdict(list)
    for card in cards:
        if subject := card.subject:
            alike[subject.category, card.tier].append(card)
    for about, members in alike.items():
        if len(members) >= GROUP_FROM:
            for card in members:
                # A call that the viewer has taken on must stay in their sight.
                card.group = "" if card.is_mine else "group-" + _opaque(about)


def _place_on_board(card: Card) -> tuple[bool, bool, bool, datetime]:
    return not (card.sounds or card.is_unanswered), card.tier != Tier.IMMEDIATE, bool(card.group), card.since


def _opaque(value: object) -> str:
    """A steady name that tells a signed-out screen nothing."""
    return salted_hmac("board", repr(value), algorithm="sha256").hexdigest()[:12]


def _sounds_for(user: User, units: set[int], lead: bool, alert: Alert) -> bool:
    if lead and alert.is_safeguarding:
        return alert.is_unanswered or alert.awaits_lead
    if not alert.is_unanswered:
        return False
    # Someone with no units of their own covers the whole home.
    if vars(alert)["everyones"] or not units or (alert.resident and alert.resident.unit_id in units):
        return True
    return user.role == Role.NURSE and alert.reach >= Alert.Reach.NURSE
