"""API tokens and station boards, as someone manages them in the portal."""

from django.db import transaction

from caregivers.actions import audit
from caregivers.actions.credentials import make_api_token
from caregivers.models import ApiToken, Station, User
from companion import credentials, events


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
    events.nudge(events.BOARDS)
