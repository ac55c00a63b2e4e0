from collections import Counter
from datetime import date, datetime
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import transaction
from django.utils import timezone

from caregivers import audit
from caregivers.admissions.actions import discard_expired_uploads
from caregivers.records.erasure.actions import finish_on_disk, resume_erasures
from caregivers.records.retention.actions import WrongDate, confirm_date, follow_clock, purge
from caregivers.records.retention.queries import HeldPurge, count_expired, held_purge
from companion.management.base import HomeCommand
from companion.models import Home


class Command(HomeCommand):
    help = "Deletes conversations and resolved alerts older than the home keeps, and finishes any erasure."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="count them, and delete nothing")
        parser.add_argument(
            "--confirm-date",
            type=date.fromisoformat,
            metavar="YYYY-MM-DD",
            help="today's date, to go on after the clock has jumped",
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        now, days, dry_run = timezone.now(), Home.load().retention_days, options["dry_run"]
        if options["confirm_date"] and not dry_run:
            try:
                confirm_date(today=options["confirm_date"], actor=audit.CONSOLE)
            except WrongDate as refusal:
                raise CommandError(str(refusal)) from refusal
        counts, held = count_expired(days, now), held_purge(now)
        if not dry_run:
            removed = self.delete(now)
            counts = {name: removed[name] for name in counts}
        if options["json"]:
            by_key = {name.replace(" ", "_"): count for name, count in counts.items()}
            self.emit({"retention_days": days, **by_key, "held": held is not None})
        elif not days:
            self.emit("This home keeps everything. A manager can set a period under Settings, Retention.")
        elif not held:
            self.emit(f"Older than {days} days, and {'due to be ' * dry_run}deleted. {_listed(counts)}.")
        elif dry_run:
            self.emit(_explained(held))
        if held and not dry_run:
            raise CommandError(_explained(held))

    def delete(self, now: datetime) -> Counter[str]:
        discard_expired_uploads(now=now)
        resume_erasures(actor=audit.CONSOLE)
        follow_clock(now)
        removed = purge(now=now, actor=audit.CONSOLE)
        transaction.on_commit(self.clean_disk)
        return removed

    def clean_disk(self) -> None:
        if not finish_on_disk(at_once=True):
            self.stderr.write(
                "Copies of deleted words may remain in the data folder: a backup is running, the database is busy, or "
                "the disk lacks room for three times the database. Clara tries again every minute while it is serving."
            )


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name}: {count}" for name, count in counts.items()).capitalize()


def _explained(held: HeldPurge) -> str:
    return (
        f"Nothing was purged. The clock says {held.now.date()}, which is {held.days_ahead:,} days after it was last "
        f"trusted ({held.trusted_at.date()}).\nOn that date, of {held.all_messages:,} messages in all, these would go "
        f"for good. {_listed(held.counts)}.\nIf the date is wrong, correct the clock. If it is right, a manager can "
        "confirm it under Settings, Retention, or give today's date with --confirm-date YYYY-MM-DD."
    )
