from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers

from companion.models import Home


def in_the_home(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Shows times by the home's clock, and keeps pages out of the cache of a shared browser."""

    def middleware(request: HttpRequest) -> HttpResponse:
        # Speech shows no times, and must be heard while the database is away.
        with timezone.override(None if request.path.startswith("/voice/") else Home.load().zone):
            response = get_response(request)
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response

    return middleware
