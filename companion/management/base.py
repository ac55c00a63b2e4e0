"""What Clara's commands share."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from companion.core.text.plain import text_from_bytes
from companion.models import Resident

FILE_BYTES = 50 * 1024 * 1024


class HomeCommand(BaseCommand):
    """A command that works on a home that has been set up."""

    requires_system_checks: Any = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            raise CommandError(f"The home in {settings.CLARA_DATA_DIR} is new or out of date. Run `clara setup` first.")
        return super().execute(*args, **options)

    def emit(self, result: str | dict[str, Any]) -> None:
        """Flushed, so that a program feeding standard input gets each answer at once."""
        text = result if isinstance(result, str) else json.dumps(result)
        # A console that cannot show a letter of someone's name must not end the command.
        encoding = getattr(self.stdout, "encoding", None) or "utf-8"
        self.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))
        self.stdout.flush()


def resident_named(record_id: str) -> Resident:
    try:
        return Resident.objects.get(record_id=record_id)
    except Resident.DoesNotExist:
        raise CommandError(f"No resident has the record id {record_id!r}.") from None


def numbered_lines(name: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, from a file in any common encoding or, for "-", as they arrive."""
    lines = (_text(line, "Standard input") for line in sys.stdin.buffer) if name == "-" else _read(Path(name))
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield number, line.strip()


def _read(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            content = file.read(FILE_BYTES + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > FILE_BYTES:
        raise CommandError(f"{path} is over the limit of 50 MB.")
    return _text(content, str(path)).replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _text(content: bytes, source: str) -> str:
    text = text_from_bytes(content)
    if text is None or "\0" in text:
        raise CommandError(f"{source} is not text that Clara can read. Save it as UTF-8.")
    return text
