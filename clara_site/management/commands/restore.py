from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from clara_site.backup.restoring import restore


class Command(BaseCommand):
    help = "Fill an empty home from an archive that `backup` wrote."
    requires_system_checks: Any = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the archive, from this release or an earlier one")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        restored = restore(file)
        manifest = restored.manifest
        self.stdout.write(f"Restored {manifest.summary}, as of {manifest.made_at:%Y-%m-%d %H:%M} UTC.")
        if restored.erased:
            self.stdout.write(
                f"Residents who were erased after this backup, and so are erased again: {restored.erased}."
            )
        if not restored.old_folder_read:
            self.stdout.write("The old data folder was not found. Check for residents erased after this backup.")
        self.stdout.write("Start Clara with `clara serve`.")
