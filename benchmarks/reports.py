"""What a care-plan review costs over a month of one resident's records, and over a year. The records are invented."""

import os
import random
import sys
import tempfile
import time
from datetime import timedelta

import django

from caregivers.assistant.reports.core import artifacts, digest

MESSAGES_A_DAY, ROUNDS, MOST_TIMES = 60, 3, 12
TALK = [("I grew roses by the wall", "", 0), ("When is Susan coming?", "visit", 0.2), ("I am worried", "worry", 0.7)]


def live_a_year() -> int:
    from django.utils import timezone

    from companion.models import Alert, AlertEvent, Conversation, Note, Resident, Turn

    luck, now = random.Random(1), timezone.now()
    resident = Resident.objects.create(record_id="1", first_name="Margaret")
    resident.comfort_topics.create(topic="roses")
    for day in range(365):
        talk = {"resident": resident, "conversation": Conversation.objects.create(resident=resident)}
        said = [(now - timedelta(days=day + luck.random()), *luck.choice(TALK)) for _ in range(MESSAGES_A_DAY)]
        turns = Turn.objects.bulk_create(
            Turn(speaker="resident", at=at, text=text, distress=distress, **talk) for at, text, _, distress in said
        )
        Turn.objects.bulk_create(
            Turn(speaker="clara", at=turn.at, reply_to=turn, subtype=one[2], **talk)
            for turn, one in zip(turns, said, strict=True)
        )
        texts = ("Slept well.", "Ate all of her lunch and joined the singing.")
        Note.objects.bulk_create(Note(resident=resident, text=text, written_at=turns[0].at) for text in texts)
        category, at = luck.choice(["pain", "toilet", "fall", "basic_need"]), turns[0].at
        closed = {"state": "resolved", "resolved_at": at + timedelta(minutes=5), "outcome": "helped"}
        alert = Alert.objects.create(resident=resident, category=category, tier="soon", raised_at=at, **closed)
        AlertEvent.objects.create(alert=alert, kind="raised", at=at, turn=turns[0])
    return resident.pk


def review(resident: int, days: int) -> tuple[float, int, artifacts.Work]:
    """Processor seconds, and the largest digest that any stage stored."""
    from caregivers.assistant.reports.actions import request_report
    from caregivers.assistant.reports.stages import claim, write_stage

    began, stored = time.process_time(), []
    request_report(request=artifacts.Request("care plan review", resident=resident, days=days), author=None)
    while report := claim():
        write_stage(report)
        stored.append(report.work)
    spent, stages = time.process_time() - began, list(map(artifacts.load, stored))
    return spent, max(digest.size(work.digest) for work in stages), stages[-1]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "CLARA_LLM_API_KEY", "CLARA_LLM_BASE_URL"):
            os.environ.pop(name, None)
        os.environ.update(CLARA_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="clara_site.settings")
        django.setup()
        from django.core.management import call_command
        from django.db import transaction

        call_command("migrate", verbosity=0)
        with transaction.atomic():
            resident = live_a_year()
        costs, sound = [], True
        for days in (30, 365):
            seconds, size, work = min((review(resident, days) for _ in range(ROUNDS)), key=lambda run: run[0])
            cited, words = (
                sum(bool(one.evidence) for one in work.claims),
                sum(len(one.text.split()) for one in work.claims),
            )
            print(
                f"{days} days: {work.outcome}, {seconds:.2f} s of processor time, digest at most {size:,} of "
                f"{digest.BUDGET:,} characters, {cited} of {len(work.claims)} claims cited, {words} words"
            )
            costs.append(seconds)
            sound &= size <= digest.BUDGET and work.outcome == "publish"
        print(f"A year costs {costs[1] / costs[0]:.1f} times a month (at most {MOST_TIMES}).")
        sys.exit(0 if sound and costs[1] <= MOST_TIMES * costs[0] else 1)


if __name__ == "__main__":
    main()
