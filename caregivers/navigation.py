"""What surrounds every page: the home, and the sections that this person may open."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from caregivers.models import User
from caregivers.records.erasure.queries import awaiting_clean_disk, partly_erased
from caregivers.records.retention.queries import held_purge
from companion.models import Home
from companion.runtime import configured

SECTIONS: list[tuple[str, str, Callable[[User], bool]]] = [
    ("Today", "today", lambda user: user.gives_care),
    ("Alerts", "board", lambda user: user.gives_care),
    ("Residents", "residents", lambda user: user.gives_care),
    ("Teach Clara", "knowledge_queue", lambda user: user.gives_care),
    ("Circles", "circles", lambda user: user.gives_care),
    ("Ask", "ask", lambda user: user.gives_care),
    ("Reports", "reports", lambda user: user.gives_care),
    ("Insights", "insights", lambda user: user.gives_care),
    ("Rehearse", "rehearse", lambda user: user.gives_care),
    ("Settings", "home_settings", lambda user: user.is_manager),
    ("Admin", "admin:index", lambda user: user.is_staff),
    ("My account", "account", lambda user: True),
]


@dataclass(frozen=True)
class MenuSection:
    label: str
    url: str
    current: bool


def page_frame(request: HttpRequest) -> dict[str, Any]:
    frame: dict[str, Any] = {"home": Home.load()}
    user = getattr(request, "user", None)
    if isinstance(user, User):
        links = [(label, reverse(name)) for label, name, allowed in SECTIONS if allowed(user)]
        here = max((url for _, url in links if request.path.startswith(url)), key=len, default=None)
        frame["navigation"] = [MenuSection(label, url, url == here) for label, url in links]
        frame["screen_weakened"] = not configured.hearing_works() and configured.WEAKENED
        if user.is_manager:
            frame["no_embedder"] = configured.embedder() is None and configured.NO_EMBEDDER
            # Passed uncalled, so that only a page which shows it runs its queries.
            frame["deletions_waiting"] = _deletions_waiting
    return frame


def _deletions_waiting() -> dict[str, Any]:
    return {
        "purge": held_purge(timezone.now()),
        "partly_erased": partly_erased(),
        "traces": awaiting_clean_disk().exists(),
    }
