"""/ws/board/: open alerts for one staff screen."""

from collections import defaultdict

from django.template.loader import render_to_string
from django.utils import timezone

from caregivers.accounts.queries import STATION_COOKIE, user_for_station
from caregivers.accounts.sockets import is_staff_screen, signed_in_carer
from caregivers.alerts.cards import Card, open_cards
from caregivers.alerts.queries import escalation_is_running
from caregivers.models import User
from companion.alerts.actions import mark_delivered
from companion.models import Alert, Home
from companion.runtime import nudges, switchboard
from companion.runtime.frames import BadFrame
from companion.runtime.sockets import Frame, Handshake, LiveSocket
from companion.runtime.threads import run_in_database, run_read_only

CARD, STATION_CARD = "caregivers/alerts/card.html", "caregivers/alerts/station_card.html"
GROUP = "caregivers/alerts/group.html"


class BoardSocket(LiveSocket):
    viewer: User | None = None
    signed_in = False

    async def admit(self, handshake: Handshake) -> list[str] | None:
        self.handshake = handshake
        # By card: the alerts that no screen or channel has yet passed on.
        self.undelivered: dict[int, list[Alert]] = {}
        self.viewer, self.signed_in = await run_read_only(self._identify)
        self.stale.set()
        return [nudges.BOARDS] if self.viewer else None

    def admit_from_memory(self, handshake: Handshake) -> list[str] | None:
        return [nudges.BOARDS] if is_staff_screen(handshake) else None

    async def look(self) -> None:
        """Sends the board even if nothing changed: the page takes silence for a dead connection."""
        frame = await run_read_only(self._read_board)
        await (self.send_frame(frame) if frame else self.end())

    def notice(self, event: switchboard.Event) -> None:
        if event["type"] == "unsaved":
            self.start(self.send_frame({name: value for name, value in event.items() if name != "process"}))
        else:
            self.stale.set()

    async def take(self, frame: Frame) -> None:
        if frame["type"] != "shown" or not isinstance(frame.get("ids"), list):
            raise BadFrame('Send "ping", or "shown" with a list of "ids".')
        # A look may replace the dictionary from its own thread.
        undelivered = self.undelivered
        heard = [card for card in undelivered if card in frame["ids"]]
        # Not awaited, or this screen's pings would queue behind the write. If it fails, the next look asks again.
        self.start(self._deliver([alert for card in heard for alert in undelivered.pop(card)]))

    async def _deliver(self, alerts: list[Alert]) -> None:
        actor, screen = (self.viewer, "A staff screen") if self.signed_in else (None, "A station board")
        for alert in alerts:
            await run_in_database(mark_delivered, alert_id=alert.pk, ring=alert.ring, actor=actor, by=screen)

    def _identify(self) -> tuple[User | None, bool]:
        if user := signed_in_carer(self.handshake):
            return user, True
        return user_for_station(self.handshake.cookies.get(STATION_COOKIE)), False

    def _read_board(self) -> Frame | None:
        self.viewer, self.signed_in = self._identify()
        if self.viewer is None:
            return None
        home, cards = Home.load(), open_cards(self.viewer)
        self.undelivered = {
            card.alert.pk: [alert for alert in card.alerts if alert.state == Alert.State.RAISED]
            for card in cards
            if card.sounds
        }
        groups = defaultdict(list)
        for card in cards:
            groups[card.group].append(card)
        with timezone.override(home.zone):
            alerts = [self._describe(card, home) for card in cards]
            headings = {
                name: render_to_string(GROUP, _about_group(members, self.signed_in))
                for name, members in groups.items()
                if name
            }
        now = timezone.now()
        return {
            "type": "board",
            "now": now.isoformat(),
            "signed_in": self.signed_in,
            "escalation_running": escalation_is_running(home, now),
            "alerts": alerts,
            "groups": headings,
        }

    def _describe(self, card: Card, home: Home) -> Frame:
        return {
            "id": card.alert.pk,
            "key": card.key,
            "resident": card.alert.resident_id,
            "place": card.alert.where,
            "ring": card.alert.ring,
            "rings": [f"{alert.pk}:{alert.ring}" for alert in card.sounding],
            "tier": card.tier,
            "state": card.state,
            "sounds": card.sounds,
            "mine": self.signed_in and card.is_mine,
            "group": card.group,
            "html": render_to_string(CARD if self.signed_in else STATION_CARD, {"card": card, "home": home}),
        }


def _about_group(cards: list[Card], signed_in: bool) -> dict[str, object]:
    subject = cards[0].subject
    return {
        "label": subject.get_category_display() if subject and signed_in else "About the same thing",
        "tier": cards[0].tier,
        "cards": cards,
        "waiting": [card.alert.where for card in cards if card.is_unanswered],
    }
