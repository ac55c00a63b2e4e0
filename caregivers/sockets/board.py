"""/ws/board/: open alerts for one staff screen."""

from django.template.loader import render_to_string
from django.utils import timezone

from caregivers.models import User
from caregivers.queries.board import escalation_is_running, open_cards
from caregivers.queries.credentials import STATION_COOKIE, user_for_station
from caregivers.sockets.staff import signed_in_carer
from companion import events, switchboard
from companion.actions.alerts import mark_delivered
from companion.models import Alert, Home
from companion.sockets.base import Frame, LiveSocket
from companion.sockets.frames import BadFrame
from companion.sockets.handshake import Handshake
from companion.workers import in_database

CARD, STATION_CARD = "caregivers/alerts/card.html", "caregivers/alerts/station_card.html"


class BoardSocket(LiveSocket):
    async def admit(self, handshake: Handshake) -> list[str] | None:
        self.handshake = handshake
        self.undelivered: dict[int, int] = {}
        self.viewer, self.signed_in = await in_database(self._identify)
        self.stale.set()
        return [events.BOARDS] if self.viewer else None

    async def look(self) -> None:
        """Sends the board even if nothing changed: the page takes silence for a dead connection."""
        frame = await in_database(self._read_board)
        await (self.send_frame(frame) if frame else self.end())

    def notice(self, event: switchboard.Event) -> None:
        if event["type"] == "unsaved":
            self.start(self.send_frame(event))
        else:
            self.stale.set()

    async def take(self, frame: Frame) -> None:
        if frame["type"] != "shown" or not isinstance(frame.get("ids"), list):
            raise BadFrame('Send "ping", or "shown" with a list of "ids".')
        for alert_id, ring in list(self.undelivered.items()):
            if alert_id in frame["ids"]:
                actor, screen = (self.viewer, "A staff screen") if self.signed_in else (None, "A station board")
                await in_database(mark_delivered, alert_id=alert_id, ring=ring, actor=actor, by=screen)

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
            card.alert.pk: card.alert.ring for card in cards if card.sounds and card.alert.state == Alert.State.RAISED
        }
        template = CARD if self.signed_in else STATION_CARD
        with timezone.override(home.zone):
            alerts = [
                {
                    "id": card.alert.pk,
                    "resident": card.alert.resident_id,
                    "ring": card.alert.ring,
                    "tier": card.alert.tier,
                    "state": card.alert.state,
                    "sounds": card.sounds,
                    "html": render_to_string(template, {"card": card, "home": home, "viewer": self.viewer}),
                }
                for card in cards
            ]
        now = timezone.now()
        return {
            "type": "board",
            "now": now.isoformat(),
            "signed_in": self.signed_in,
            "escalation_running": escalation_is_running(home, now),
            "alerts": alerts,
        }
