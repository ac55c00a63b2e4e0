from pathlib import Path
from typing import Any

from django import db
from django.core.management import BaseCommand, CommandError, CommandParser

from caregivers import audit
from caregivers.models import AuditEntry
from clara_site.backup.taking import back_up


class Command(BaseCommand):
    """Not a HomeCommand: the time to back up is before an upgrade has touched the home."""

    help = "Write the whole home to one archive, even while it is being served."
    requires_system_checks: Any = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the archive to write, such as clara.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if str(file) == "-":
            raise CommandError("A backup cannot go to standard output. Give the name of a file.")
        backup = back_up(file)
        for member in backup.lost:
            self.stderr.write(f"{member} is missing from the home, so the backup lacks it too.")
        try:
            audit.record(actor=audit.CONSOLE, kind=AuditEntry.Kind.EXPORT, what="a backup of the whole home")
        except db.Error as error:
            self.stderr.write(f"The backup is whole, but the audit log could not record it ({type(error).__name__}).")
        self.stdout.write(f"Backed up {backup.manifest.summary} to {file} ({file.stat().st_size / 1e6:,.1f} MB).")
        self.stdout.write("It is not encrypted. Keep it as safe as the home's other records.")
