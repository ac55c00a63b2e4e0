from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser


class Command(BaseCommand):
    help = "Not available: use `serve`."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", nargs="?")

    def handle(self, *args: Any, **options: Any) -> None:
        raise CommandError(
            "runserver has no sockets and no escalation timers, so no alert would sound. Use `clara serve`."
        )
