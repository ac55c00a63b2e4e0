"""/ws/chat/, with circles: one socket, so that Help and the status line work the same in a circle as out of one."""

from django.utils import timezone

from companion import talking
from companion.queries.devices import resident_at
from companion.sockets.base import Frame
from companion.sockets.chat import ChatSocket
from companion.sockets.frames import BadFrame, Message
from companion.workers import in_database
from moderator.actions import members
from moderator.actions.lines import record_pass
from moderator.models import Member
from moderator.queries.room import place_of, room_for
from moderator.talking import hear_member, needs_private_reply

STEPS = {"join": members.join, "leave": members.leave, "pass": record_pass}


class CircleChatSocket(ChatSocket):
    room: Frame | None = None

    async def take(self, frame: Frame) -> None:
        if frame["type"] != "circle":
            await super().take(frame)
        elif frame.get("step") in ("start", *STEPS):
            await in_database(self._take_step, frame["step"], frame.get("id"))
        else:
            raise BadFrame('A circle frame needs a "step": "start", "join", "pass" or "leave".')

    async def restore(self) -> None:
        self.room = await in_database(self._read_room)
        await self.send_frame({"type": "circle", "circle": self.room})
        await super().restore()

    async def look(self) -> None:
        await super().look()
        room = None if self.ended else await in_database(self._read_room)
        if room != self.room:
            self.room = room
            await self.send_frame({"type": "circle", "circle": room})

    @property
    def is_waiting(self) -> bool:
        return super().is_waiting or self.room is not None

    async def hear(self, message: Message) -> talking.Heard:
        member = await in_database(self._seat, message.circle) if message.circle else None
        if member is None:
            return await super().hear(message)
        return await hear_member(
            member=member, text=message.text, message_id=message.id, pressed_help=message.pressed_help
        )

    async def respond(self, heard: talking.Heard, arrived: float) -> None:
        if heard.turn.conversation.resident_id is not None:
            await super().respond(heard, arrived)
        elif needs_private_reply(heard):
            await super().respond(heard, arrived)
            self.stale.set()

    def _seat(self, circle_id: int) -> Member | None:
        """Words sent to a circle that has since ended are answered by Clara alone."""
        if resident_at(self.device_id) is None:
            raise talking.Unpaired
        seats = Member.objects.filter(resident=self.resident_id, watching=True, circle__ended_at=None)
        return seats.select_related("circle__conversation", "circle__theme").filter(circle=circle_id).first()

    def _read_room(self) -> Frame | None:
        now, resident = timezone.now(), resident_at(self.device_id)
        member = resident and place_of(resident, now)
        return room_for(member, now) if member else None

    def _take_step(self, step: str, circle_id: object) -> None:
        resident = resident_at(self.device_id)
        member = resident and place_of(resident, timezone.now())
        if resident and step == "start":
            members.start_alone(resident=resident)
        elif member and member.circle_id == circle_id and (member.watching or step != "pass"):
            STEPS[step](member=member)
