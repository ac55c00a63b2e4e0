from caregivers.models import User
from companion import credentials

STATION_COOKIE = "clara_station"


def user_for_token(token: str | None) -> User | None:
    if not token:
        return None
    return User.objects.filter(api_tokens__token_digest=credentials.digest(token), is_active=True).first()


def user_for_station(token: str | None) -> User | None:
    """Whose alerts a signed-out board sounds for."""
    if not token:
        return None
    user = User.objects.filter(stations__token_digest=credentials.digest(token)).first()
    return user if user and user.gives_care else None
