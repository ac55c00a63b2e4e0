"""A resident's words in a circle, and the moderator's next move."""

import time
from dataclasses import asdict
from datetime import datetime
from typing import Any, TypeVar
from uuid import uuid4

from django.conf import settings
from django.utils import timezone

from companion.alerts.actions import Origin
from companion.chat import turns, unsaved_calls
from companion.chat.actions import record_guest_message
from companion.chat.unsaved_calls import Store, UnsavedCall
from companion.core import pipeline
from companion.core.ports import LanguageModel
from companion.core.situation import Person
from companion.core.tiers import CallStatus, CheckAnswer, Risk
from companion.core.understanding.analysis import Analysis
from companion.knowledge.situation import fresh_situation
from companion.models import Alert, Home
from companion.runtime import configured
from companion.runtime.threads import run_in_database, run_model, run_read_only, run_urgent_step
from moderator.core import state as core
from moderator.core.assessing import assess
from moderator.core.assessments import Assessment
from moderator.core.improving import improve, reassess
from moderator.core.moves import FacilitatorRequest, Move
from moderator.core.strategy import decide
from moderator.lines import record_reassessment, record_words
from moderator.models import Circle, Line, Member
from moderator.queries import guest_key, residents_of, state_of

T = TypeVar("T")

# Of the deadline. The rest is for wording the line.
SCORING_SHARE = 0.3


async def store_member_message(
    *,
    member: Member,
    text: str,
    message_id: str = "",
    pressed_help: bool = False,
    now: datetime | None = None,
    said_at: datetime | None = None,
    on_arrival: Risk | None = None,
) -> turns.StoredMessage:
    """The same screen and store as any message, and then a line of the circle."""
    circle = member.circle
    stored_message = await turns.store_message(
        resident_id=member.resident_id,
        text=text,
        message_id=message_id,
        pressed_help=pressed_help,
        conversation=circle.conversation,
        now=now,
        origin=Origin(circle.place),
        said_at=said_at,
        on_arrival=on_arrival,
    )
    # A No to Clara's private question is not for the group, nor is a message first sent outside the circle.
    if (
        stored_message.analysis.risk.check_answer is not CheckAnswer.NO
        and stored_message.turn.conversation_id == circle.conversation_id
    ):
        state = await run_in_database(state_of, circle, stored_message.turn.at)
        assessment = await run_model(
            assess, stored_message.turn.text, stored_message.analysis, state, member.key, _has_call_open(stored_message)
        )
        await run_in_database(
            record_words, circle=circle, member=member, turn=stored_message.turn, assessment=assessment
        )
    return stored_message


async def screen_guest(text: str) -> Analysis:
    situation = await run_read_only(lambda: fresh_situation(Home.load(), timezone.now(), Person()))
    return await run_model(lambda: pipeline.analyse(text, situation, configured.hearing()))


async def store_guest_message(
    *, circle: Circle, name: str, text: str, analysis: Analysis, message_id: str = ""
) -> Line:
    """For someone who is not a member, or with no `name` for the room as a whole. Staff are sent to the circle."""
    now, origin = timezone.now(), Origin(_place_of(circle), circle.conversation_id, name)
    store = run_urgent_step if analysis.risk.tier.alerts else run_in_database
    turn = await store(
        record_guest_message, text=text, analysis=analysis, now=now, origin=origin, message_id=message_id
    )
    state = await run_in_database(state_of, circle, now)
    calling = await run_in_database(
        Alert.objects.filter(conversation=turn.conversation, caller=name, resolved_at=None).exists
    )
    assessment = await run_model(assess, text, analysis, state, guest_key(name), calling)
    return await run_in_database(record_words, circle=circle, member=None, turn=turn, assessment=assessment)


async def store_or_sound(circle: Circle, member: Member | None, risk: Risk, message_id: str, store: Store[T]) -> T:
    """For words that staff or another program pass on. A call among them is sounded if `store` fails or is slow."""
    if not risk.tier.alerts:
        return await store()

    def read_call() -> UnsavedCall:
        message, tier = message_id or str(uuid4()), risk.tier.value
        if member is None:
            return UnsavedCall(message, None, None, _place_of(circle), tier)
        return UnsavedCall(
            message, member.resident_id, member.resident.unit_id, circle.place or member.resident.place, tier
        )

    return await unsaved_calls.store_or_sound(await run_read_only(read_call), store)


def _place_of(circle: Circle) -> str:
    return circle.place or f"The circle on {circle.theme}"


def needs_private_reply(stored_message: turns.StoredMessage) -> bool:
    """What is kept from the group is answered on the speaker's own tablet."""
    return stored_message.analysis.risk.needs_script or stored_message.turn.restricted or _has_call_open(stored_message)


def _has_call_open(stored_message: turns.StoredMessage) -> bool:
    """An old alert that was attended and never resolved must not shut someone out of every later circle."""
    call = stored_message.around.situation.call
    if call is None:
        return False
    return (
        call.status is not CallStatus.ATTENDED
        or not call.since
        or call.since >= stored_message.turn.conversation.started_at
    )


def model_of(circle: Circle) -> LanguageModel | None:
    return configured.model_for(Home.load(), residents_of(circle))


async def reassess_last(lines: list[Line], model: LanguageModel) -> None:
    line = lines[-1] if lines else None
    if line and line.turn and line.assessment and not line.reassessed:
        seconds = settings.CLARA_LLM_DEADLINE * SCORING_SHARE
        better = await reassess(line.turn.text, Assessment.from_json(line.assessment), model, seconds)
        line.assessment = better.as_json()
        await run_in_database(record_reassessment, line=line, assessment=better)


async def compose(
    state: core.Circle, request: FacilitatorRequest, model: LanguageModel | None, started: float
) -> dict[str, Any]:
    """The move, with a model's wording if one passes in time: the arguments of `record_move`."""
    move: Move = await run_model(lambda: decide(state, request, configured.embedder()))
    left = settings.CLARA_LLM_DEADLINE - (time.monotonic() - started)
    if move.waits or model is None or left <= 0:
        return {"move": move, "written": None, "now": timezone.now()}
    generation = await improve(state, move, model, left, configured.embedder(), configured.hearing())
    trace = {"attempts": generation.attempts, "rejected": [asdict(draft) for draft in generation.rejected]}
    return {"move": move, "written": generation.text, "trace": trace, "now": timezone.now()}
