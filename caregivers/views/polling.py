from django.http import HttpRequest

from caregivers.middleware import BACKGROUND


def is_background(request: HttpRequest) -> bool:
    """A page refreshing itself through refresh.js, which is nobody's doing."""
    return request.method == "GET" and request.headers.get(BACKGROUND) == "1"
