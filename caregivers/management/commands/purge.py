from typing import Any

from django.core.management import CommandParser
from django.utils import timezone

from caregivers.actions import audit
from caregivers.actions.retention import purge
from caregivers.actions.roster import discard_expired_uploads
from caregivers.queries.retention import count_expired
from companion.management.base import HomeCommand
from companion.models import Home


class Command(HomeCommand):
    help = "Deletes conversations and resolved alerts older than the home keeps."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="count them, and delete nothing")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        now, days = timezone.now(), Home.load().retention_days
        counts = count_expired(days, now)
        if not options["dry_run"]:
            discard_expired_uploads(now=now)
            removed = purge(now=now, actor=audit.CONSOLE)
            counts = {name: removed[name] for name in counts}
        if options["json"]:
            self.emit({"retention_days": days, **{name.replace(" ", "_"): count for name, count in counts.items()}})
        elif days:
            listed = ", ".join(f"{name}: {count}" for name, count in counts.items())
            self.emit(f"Older than {days} days, and {'due to be ' * options['dry_run']}deleted. {listed.capitalize()}.")
        else:
            self.emit("This home keeps everything. A manager can set a period under Settings, Retention.")
