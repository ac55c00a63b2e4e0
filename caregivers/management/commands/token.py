from typing import Any

from django.core.management import CommandError, CommandParser

from caregivers.accounts.actions import make_api_token
from caregivers.models import User
from companion.devices.actions import add_device
from companion.management.base import HomeCommand, resident_named


class Command(HomeCommand):
    help = "Print a new bearer token for a resident's device or a member of staff."

    def add_arguments(self, parser: CommandParser) -> None:
        holder = parser.add_mutually_exclusive_group(required=True)
        holder.add_argument("--resident", metavar="RECORD_ID")
        holder.add_argument("--user", metavar="USERNAME")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["resident"] is not None:
            self.emit(add_device(resident=resident_named(options["resident"]), name="Token from the console"))
            return
        user = User.objects.filter(username=options["user"], is_active=True).first()
        if user is None:
            raise CommandError(f"No open account has the username {options['user']!r}.")
        self.emit(make_api_token(user=user))
