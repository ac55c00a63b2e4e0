"""Two past circles, moderated by the real core, and one that waits to be started."""

import itertools
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from caregivers.models import User
from clara_site.demo.cast import CAST
from clara_site.demo.history import settle
from companion.chat.actions import record_message
from companion.core import pipeline
from companion.knowledge.situation import situation_of
from companion.models import Home, Resident
from companion.runtime import configured
from moderator.actions import plan_circle, start_circle
from moderator.core.assessing import assess
from moderator.core.moves import FacilitatorRequest
from moderator.core.strategy import decide
from moderator.lines import record_move, record_words
from moderator.models import Circle, Theme
from moderator.queries import state_of

PAUSE = timedelta(seconds=8)


def seed(staff: dict[str, User]) -> None:
    afternoon = Home.load().local_time().replace(hour=14, minute=0)
    for part in CAST["circle"]:
        start = afternoon - timedelta(days=part["days_ago"]) if part["days_ago"] else timezone.now()
        circle = plan_circle(
            theme=Theme.objects.get(key=part["theme"]),
            residents=list(Resident.objects.filter(record_id__in=part["says"]).order_by("record_id")),
            actor=staff["carer"],
            companions=1,
            shared_screen=True,
            now=start,
        )
        if part["days_ago"]:
            _hold(circle, part["says"], start)
            settle(staff, start + timedelta(minutes=circle.minutes))


def _hold(circle: Circle, says: dict[str, Any], now: datetime) -> None:
    start_circle(circle=circle, now=now)
    members = list(circle.members.select_related("resident"))
    left = {member.key: list(says[member.resident.record_id]) for member in members}
    asked = ""
    for step in itertools.count():
        circle.refresh_from_db()
        if circle.is_over:
            return
        at = now + step * PAUSE
        state = state_of(circle, at)
        move = decide(state, FacilitatorRequest(close=not any(left.values())), configured.embedder())
        if not move.waits:
            record_move(circle=circle, move=move, written=None, now=at)
            asked = move.addressee
        elif any(left.values()):
            key = asked if left.get(asked) else max(left, key=lambda key: len(left[key]))
            member, text = next(member for member in members if member.key == key), left[key].pop(0)
            analysis = pipeline.analyse(text, situation_of(member.resident, Home.load(), at), configured.hearing())
            turn = record_message(
                resident=member.resident, text=text, analysis=analysis, now=at, conversation=circle.conversation
            )
            record_words(circle=circle, member=member, turn=turn, assessment=assess(text, analysis, state, key))
            asked = ""
