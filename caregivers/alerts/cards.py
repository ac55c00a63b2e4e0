"""The board as one member of staff sees it: one card for each person who has called."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import BooleanField, ExpressionWrapper
from django.utils import timezone
from django.utils.crypto import salted_hmac

from caregivers import access
from caregivers.alerts.queries import Words, shown_label, words_of
from caregivers.models import Role, User
from companion.alerts.queries import restricted_until
from companion.core.tiers import Category, Tier
from companion.models import Alert

State = Alert.State
# This many cards about one thing are folded together, so that a call about something else is not lost among them.
GROUP_FROM = 4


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
        responding = any(one.responder_id == self.viewer.pk for one in self.alerts)
        return responding or any(map(_viewer_answered_before, self.sounding)) or self.disclosure is not None

    @property
    def disclosure(self) -> Alert | None:
        return next((one for one in self.alerts if self.for_lead and one.is_safeguarding), None)

    @property
    def restricted_until(self) -> datetime | None:
        alert = self.words.restricted_alert
        return restricted_until(alert, timezone.now()) if alert else None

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


def open_cards(user: User) -> list[Card]:
    """Unanswered before answered, urgent before the rest, a lone call before a group, then the longest wait."""
    lead = access.handles_safeguarding(user)
    units = set(user.units.values_list("pk", flat=True))
    rows = (
        access.alerts_for(user)
        .filter(resolved_at=None)
        .annotate(everyones=ExpressionWrapper(access.is_everyones(), BooleanField()))
        .annotate(answered_before=access.was_answered_by(user))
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
    if _viewer_answered_before(alert):
        return True
    # Someone with no units of their own covers the whole home.
    if vars(alert)["everyones"] or not units or (alert.resident and alert.resident.unit_id in units):
        return True
    return user.role == Role.NURSE and alert.reach >= Alert.Reach.NURSE


def _viewer_answered_before(alert: Alert) -> bool:
    """For an alert that `open_cards` has read."""
    return bool(vars(alert)["answered_before"])
