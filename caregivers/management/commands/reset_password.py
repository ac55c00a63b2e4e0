from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import CommandError, CommandParser

from caregivers import audit
from caregivers.accounts import two_step
from caregivers.accounts.actions import make_reset_link
from caregivers.accounts.queries import authenticator_of
from caregivers.models import User
from caregivers.staff.actions import unlock
from companion.management.base import HomeCommand

LOCAL = "http://127.0.0.1:8000"


def _private(site: str) -> str:
    """The link is as good as a password. Where the address says http:, Clara answers HTTPS on the same port."""
    parts = urlsplit(site)
    if parts.scheme == "https" or parts.hostname in ("localhost", "127.0.0.1", "::1"):
        return site
    return f"https://{parts.netloc}" if parts.port else f"https://{parts.netloc}:80"


class Command(HomeCommand):
    help = "Unlock an account, and print a one-time link for choosing its password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", metavar="USERNAME")
        parser.add_argument("--lost-phone", action="store_true", help="also switch off their two-step sign-in")

    def handle(self, *args: Any, **options: Any) -> None:
        user = User.objects.filter(username=options["username"], is_active=True).first()
        if user is None:
            raise CommandError(f"No open account has the username {options['username']!r}.")
        unlock(user=user, actor=audit.CONSOLE)
        if options["lost_phone"]:
            two_step.switch_off(user=user, actor=audit.CONSOLE)
        self.emit(make_reset_link(user=user, site=_private(settings.CLARA_PUBLIC_URL or LOCAL), actor=audit.CONSOLE))
        if not settings.CLARA_PUBLIC_URL:
            self.stderr.write(f"If Clara is not at {LOCAL}, put its address in place of that.", str)
        if authenticator_of(user):
            self.stderr.write("Signing in also needs a code from their app. --lost-phone switches that off.", str)
