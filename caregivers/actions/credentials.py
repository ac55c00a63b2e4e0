"""Tokens for programs and for station boards."""

from django.db import transaction

from caregivers.models import Station, User
from companion import credentials, events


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
        events.nudge(events.BOARDS)
