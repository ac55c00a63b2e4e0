from typing import Any

from django.http import HttpRequest

from caregivers.queries.credentials import STATION_COOKIE, user_for_station


def station(request: HttpRequest) -> dict[str, Any]:
    """A station that is left on the sign-in page must still sound. Only those pages ask."""
    return {"at_station": lambda: user_for_station(request.COOKIES.get(STATION_COOKIE)) is not None}
