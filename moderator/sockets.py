"""What circles add to the chat socket. Help and the status line then work the same in a circle as out of one."""

from dataclasses import replace
from datetime import datetime

from django.utils import timezone

from companion.chat import display, messages, remembered, turns
from companion.chat import sockets as chat_sockets
from companion.chat.messages import Message
from companion.chat.remembered import Tablet
from companion.core.tiers import Risk
from companion.devices.queries import resident_at
from companion.models import Resident
from companion.runtime.frames import BadFrame, Frame
from companion.runtime.threads import run_in_database
from moderator import actions
from moderator.lines import record_pass
from moderator.models import Member
from moderator.queries import place_of, room_for
from moderator.turns import needs_private_reply, store_member_message

STEPS = {"join": actions.join, "leave": actions.leave, "pass": record_pass}


def add_circles_to_chat() -> None:
    chat_sockets.FRAME_HANDLERS["circle"] = _take_circle_frame
    display.PANELS["circle"] = _read_room
    messages.LISTENERS.append(_hear_in_circle)
    remembered.SEAT_FINDERS.append(_all_seats)


async def _take_circle_frame(tablet: Tablet, frame: Frame) -> None:
    if frame.get("step") not in ("start", *STEPS):
        raise BadFrame('A circle frame needs a "step": "start", "join", "pass" or "leave".')
    await run_in_database(_take_step, tablet, frame["step"], frame.get("id"))


def _take_step(tablet: Tablet, step: str, circle_id: object) -> None:
    resident = resident_at(tablet.device_id)
    member = resident and place_of(resident, timezone.now())
    if resident and step == "start":
        actions.start_alone(resident=resident)
    elif member and member.circle_id == circle_id and (member.watching or step != "pass"):
        STEPS[step](member=member)


def _read_room(resident: Resident, now: datetime) -> Frame | None:
    member = place_of(resident, now)
    return room_for(member, now) if member else None


async def _hear_in_circle(tablet: Tablet, message: Message, risk: Risk) -> turns.StoredMessage | None:
    if message.circle is None:
        return None
    if member := await turns.threads_for(risk)(_seat, tablet, message.circle):
        stored_message = await store_member_message(
            member=member,
            text=message.text,
            message_id=message.id,
            pressed_help=message.pressed_help,
            said_at=message.said_at,
            on_arrival=risk,
        )
    else:
        # Words sent to a circle that has since ended are answered by Clara alone.
        stored_message = await messages.store_alone(tablet, message, risk)
    said_to_clara = stored_message.turn.conversation.resident_id is not None
    return replace(stored_message, needs_reply=said_to_clara or needs_private_reply(stored_message))


def _seat(tablet: Tablet, circle_id: int) -> Member | None:
    resident = resident_at(tablet.device_id)
    if resident is None:
        raise turns.Unpaired
    seats = resident.circle_places.filter(circle=circle_id, watching=True, circle__ended_at=None)
    return seats.select_related("circle__conversation", "circle__theme").first()


def _all_seats() -> remembered.Seats:
    seated = Member.objects.filter(watching=True, circle__ended_at=None).exclude(circle__place="")
    rows = seated.values_list("resident", "circle", "circle__place")
    return {(resident_id, circle_id): place for resident_id, circle_id, place in rows}
