"""Giving a new home its first manager."""

from typing import Any

from django.db import transaction

from caregivers.models import Role, User
from companion import credentials
from companion.models import Home


class WrongSetupCode(Exception):
    pass


def make_setup_code() -> str:
    """Replaces any earlier one. Only someone at the console sees it."""
    code = credentials.new_code(groups=3)
    Home.objects.filter(pk=Home.load().pk).update(setup_code_digest=credentials.code_digest(code))
    return code


@transaction.atomic
def open_home(*, code: str, details: dict[str, Any], username: str, name: str, password: str) -> User:
    waiting = Home.objects.filter(setup_code_digest=credentials.code_digest(code))
    if User.objects.exists() or not waiting.update(setup_code_digest="", **details):
        raise WrongSetupCode("That is not the code that Clara last printed on the console.")
    return User.objects.create_user(username, password, name=name, role=Role.MANAGER)
