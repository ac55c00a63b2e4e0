"""Who is opening a socket."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http.cookie import parse_cookie
from django.http.request import split_domain_port, validate_host

from companion import credentials

# The credential is missing, wrong or revoked.
UNAUTHORISED = 4401


@dataclass(frozen=True)
class Handshake:
    bearer: str | None
    cookies: dict[str, str]


def read_handshake(scope: Mapping[str, Any]) -> Handshake:
    """Cookies count only from Clara's own pages: a browser would attach them for any other site too."""
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    trusted = _is_own_page(headers.get("origin", ""), headers.get("host", ""))
    cookies = parse_cookie(headers.get("cookie", "")) if trusted else {}
    return Handshake(credentials.bearer(headers.get("authorization", "")), cookies)


def _is_own_page(origin: str, host: str) -> bool:
    if origin and origin == settings.CLARA_PUBLIC_URL:
        return True
    try:
        same = urlsplit(origin).netloc.lower() == host.lower()
    except ValueError:
        return False
    return same and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
