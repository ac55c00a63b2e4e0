"""Passwords and their one-time links, tokens for programs, and tokens for station boards."""

import logging
import secrets
from datetime import timedelta
from typing import Any

from axes.utils import reset
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.mail import send_mail
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from caregivers import audit
from caregivers.models import ApiToken, Station, User
from companion import credentials
from companion.models import Home
from companion.runtime import nudges

logger = logging.getLogger(__name__)

MAIL_EVERY = timedelta(minutes=5)


class _NewestLinkOnly(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return user.password_link_salt + super()._make_hash_value(user, timestamp)


link_tokens = _NewestLinkOnly()


@transaction.atomic
def set_password(*, user: User, password: str) -> None:
    """Ends their other sessions and any link that is still out. It leaves two-step sign-in as it is."""
    user.set_password(password)
    user.save(update_fields=["password"])
    reset(username=user.username)
    audit.changed(user, "chose a new password")


def make_reset_link(*, user: User, site: str, actor: User | str) -> str:
    """Ends any earlier link of theirs, whoever made it."""
    user.password_link_salt = secrets.token_hex(16)
    user.save(update_fields=["password_link_salt"])
    audit.changed(actor, f"made a password link for {user.username}")
    who = urlsafe_base64_encode(str(user.pk).encode())
    return site + reverse("choose_password", args=[who, link_tokens.make_token(user)])


def mail_reset_links(*, address: str, site: str) -> None:
    """Says nothing of whether the address is known, even when the mail server is down."""
    now = timezone.now()
    for user in User.objects.filter(email__iexact=address, is_active=True):
        due = User.objects.filter(pk=user.pk).exclude(reset_mailed_at__gt=now - MAIL_EVERY)
        if not due.update(reset_mailed_at=now):
            continue
        context = {"user": user, "home": Home.load(), "link": make_reset_link(user=user, site=site, actor=audit.CLARA)}
        letter = render_to_string("caregivers/account/reset_mail.txt", context)
        try:
            send_mail("Choose a new password for Clara", letter, None, [user.email])
        except OSError as error:
            logger.error("Could not send a password link (%s). Check EMAIL_URL.", type(error).__name__)
            audit.changed(audit.CLARA, f"could not e-mail the password link for {user.username}")


def make_api_token(*, user: User) -> str:
    token = credentials.new_token()
    user.api_tokens.create(token_digest=credentials.digest(token))
    return token


@transaction.atomic
def open_station(*, user: User, replacing: str = "") -> str:
    close_station(token=replacing)
    token = credentials.new_token()
    user.stations.create(token_digest=credentials.digest(token))
    return token


def close_station(*, token: str) -> None:
    if Station.objects.filter(token_digest=credentials.digest(token)).delete()[0]:
        nudges.nudge(nudges.BOARDS)


@transaction.atomic
def make_named_token(*, user: User, name: str) -> str:
    token = make_api_token(user=user)
    user.api_tokens.filter(token_digest=credentials.digest(token)).update(name=name)
    audit.changed(user, "made an API token")
    return token


@transaction.atomic
def revoke(*, credential: ApiToken | Station, actor: User) -> None:
    audit.changed(actor, f"revoked {credential._meta.verbose_name} {credential.pk} of {credential.user.username}")
    credential.delete()
    nudges.nudge(nudges.BOARDS)
