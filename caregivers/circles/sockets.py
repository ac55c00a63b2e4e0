"""A circle, live, for its facilitator and for the lounge."""

from django.template.loader import render_to_string
from django.utils import timezone

from caregivers import access
from caregivers.accounts.sockets import signed_in_carer
from caregivers.circles.queries import panel_of
from caregivers.models import User
from companion.models import Home
from companion.runtime import nudges
from companion.runtime.frames import BadFrame, Frame
from companion.runtime.sockets import Handshake, LiveSocket
from companion.runtime.threads import run_read_only
from moderator.models import Circle
from moderator.nudges import circle_group
from moderator.queries import call_from, room_of


class StaffCircleSocket(LiveSocket):
    def view(self, circle: Circle, user: User) -> Frame:
        raise NotImplementedError

    async def admit(self, handshake: Handshake) -> list[str] | None:
        self.handshake = handshake
        self.circle_id = int(self.scope["url_route"]["kwargs"]["pk"])
        self.stale.set()
        return [circle_group(self.circle_id)] if await run_read_only(self._read) else None

    async def look(self) -> None:
        frame = await run_read_only(self._read)
        await (self.send_frame(frame) if frame else self.end())

    async def take(self, frame: Frame) -> None:
        raise BadFrame('This socket takes only "ping".')

    def _read(self) -> Frame | None:
        user = signed_in_carer(self.handshake)
        circle = user and access.circles_for(user).select_related("theme").filter(pk=self.circle_id).first()
        return self.view(circle, user) if user and circle else None


class PanelSocket(StaffCircleSocket):
    def view(self, circle: Circle, user: User) -> Frame:
        with timezone.override(Home.load().zone):
            html = render_to_string("caregivers/circles/panel.html", panel_of(circle, user, timezone.now()))
        return {"type": "panel", "html": html, "over": circle.is_over}


class LoungeSocket(StaffCircleSocket):
    async def admit(self, handshake: Handshake) -> list[str] | None:
        groups = await super().admit(handshake)
        # Its status line follows the alerts.
        return groups and [*groups, nudges.BOARDS]

    def view(self, circle: Circle, user: User) -> Frame:
        now = timezone.now()
        return {"type": "circle", "circle": room_of(circle, now), "call": call_from(circle, now)}
