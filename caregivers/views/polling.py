from django.http import HttpRequest


def is_background(request: HttpRequest) -> bool:
    """A page refreshing itself through refresh.js, which is nobody's doing."""
    return request.method == "GET" and request.headers.get("X-Clara-Background") == "1"
