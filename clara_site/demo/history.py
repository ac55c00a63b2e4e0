"""Two weeks of a fictional resident's talk, put through the real pipeline with no language model."""

import asyncio
import random
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from caregivers.models import User
from companion.alerts import actions as alert_actions
from companion.alerts.checks import ANSWER_WITHIN, raise_unanswered_checks
from companion.chat.actions import record_message, record_reply
from companion.core import pipeline
from companion.core.replies import planning
from companion.knowledge.bank import usable_entries
from companion.knowledge.situation import HISTORY_AGE, situation_of
from companion.models import Alert, Home, Resident
from companion.runtime import configured

DAYS = 14
PAUSE = timedelta(seconds=40)
# Seconds until answered, outcome and note, for an alert that a talk raises by itself.
ROUTINE = (150, Alert.Outcome.HELPED, "")


def live_two_weeks(resident: Resident, part: dict[str, Any], staff: dict[str, User]) -> None:
    home, luck = Home.load(), random.Random(resident.record_id)
    midnight = home.local_time().replace(hour=0, minute=0, second=0, microsecond=0)

    def moment(days_ago: int, hour: int) -> datetime:
        return midnight + timedelta(days=-days_ago, hours=hour, minutes=luck.randrange(45))

    sittings = [
        (moment(days_ago, hour), messages, ROUTINE)
        for days_ago in range(DAYS + 1)
        for hour, days_in_ten, messages in part["talks"]
        if luck.randrange(10) < days_in_ten
    ]
    sittings += [(moment(days_ago, hour), [text], tuple(answer)) for days_ago, hour, text, *answer in part["incidents"]]
    # The history stops short of now, so that a visitor's first words open a fresh conversation.
    last = timezone.now() - HISTORY_AGE - timedelta(minutes=30)
    for start, messages, answer in sorted(sittings, key=lambda sitting: sitting[0]):
        if start < last:
            for number, text in enumerate(messages):
                say(resident, home, text, start + number * PAUSE)
            settle(staff, start + len(messages) * PAUSE, answer)


def settle(staff: dict[str, User], now: datetime, answer: tuple[Any, ...] = ROUTINE) -> None:
    """Staff deal with whatever the screen raised, so that the demo opens with nothing sounding."""
    raise_unanswered_checks(now=now + ANSWER_WITHIN)
    while alert := Alert.objects.filter(resolved_at=None).first():
        _answer(alert, staff, *answer)


def say(resident: Resident, home: Home, text: str, now: datetime) -> None:
    situation, embedder = situation_of(resident, home, now), configured.embedder()
    analysis = pipeline.analyse(text, situation, configured.hearing(), embedder)
    turn = record_message(resident=resident, text=text, analysis=analysis, now=now)
    resident.devices.update(seen_at=now)
    plan = planning.plan(text, analysis, situation, usable_entries(home), embedder)
    record_reply(to=turn, reply=asyncio.run(pipeline.answer(plan, None, 0)), now=now + timedelta(seconds=2))


def _answer(alert: Alert, staff: dict[str, User], seconds: int, outcome: str, note: str) -> None:
    answered = alert.raised_at + timedelta(seconds=seconds)
    alert_actions.mark_delivered(alert_id=alert.pk, ring=alert.ring, by="A station board", now=alert.raised_at)
    actor = staff["carer"]
    if alert.next_step_at and alert.next_step_at < answered:
        alert_actions.take_due_steps(now=alert.next_step_at)
        actor = staff["nurse"]
    alert_actions.acknowledge(alert=alert, actor=actor, now=answered)
    alert_actions.attend(alert=alert, actor=actor, now=answered + timedelta(seconds=70))
    alert_actions.resolve(alert=alert, actor=actor, outcome=outcome, note=note, now=answered + timedelta(minutes=9))
