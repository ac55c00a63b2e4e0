"""A muddled day that is flagged for the nurse, and a missed call that a trigger phrase has mended."""

from datetime import timedelta

from django.utils import timezone

from caregivers.insights.baselines.actions import flag_changes
from caregivers.models import User
from caregivers.review.cases.actions import mark_missed
from caregivers.review.phrases.actions import add_phrase
from clara_site.demo.history import say, settle
from companion.core.tiers import Category
from companion.models import Home, Resident, Turn

MUDDLED = ("Where am I?", "What is this place?", "Where am I now?", "I'm all muddled", "Where am I?", "Who am I?")
# Far enough apart not to be a run of distress, which would raise an alert.
BETWEEN = timedelta(minutes=25)
DAYTIME = range(7, 20)
SAYING = "visit Aunt Mabel"


def seed(staff: dict[str, User]) -> None:
    home, now = Home.load(), timezone.now()
    dot, stan = (Resident.objects.get(record_id=record_id) for record_id in ("demo-3", "demo-4"))
    start = next(at for hours in range(6, 24) if home.local_time(at := now - timedelta(hours=hours)).hour in DAYTIME)
    for number, text in enumerate(MUDDLED):
        say(dot, home, text, start + number * BETWEEN)
    settle(staff, start + len(MUDDLED) * BETWEEN)
    flag_changes(resident=dot, now=now, in_reach_for=timedelta())

    said_at = now - timedelta(days=3)
    say(stan, home, f"Time to {SAYING}", said_at)
    settle(staff, said_at)
    turn = stan.turns.get(speaker=Turn.Speaker.RESIDENT, at=said_at)
    mark_missed(turn=turn, category=Category.TOILET, raise_now=False, actor=staff["carer"])
    add_phrase(phrase=SAYING, category=Category.TOILET, actor=staff["nurse"])
