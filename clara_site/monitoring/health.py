"""/healthz: whether a call for help would be heard, stored and passed on."""

import shutil
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from caregivers.alerts.queries import escalation_is_running
from companion.models import Home, Turn
from companion.runtime import configured, switchboard

PATH = "/healthz"
LITTLE_ROOM = 200 * 1024 * 1024
CLOCK_MAY_LAG = timedelta(seconds=10)


def answer_first(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Ahead of the middleware that needs the database, so that its absence can be reported."""
    return lambda request: healthz(request) if request.path == PATH else get_response(request)


@login_not_required
@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """A weakness is reported but is still 200: taking Clara out of service would be worse."""
    vital = _database_and_escalation()
    others = {"risk_screen": "ok" if configured.hearing_works() else "weakened: rules only", "disk": _disk()}
    if vital["database"] == "ok":
        others["clock"] = _clock()
    if switchboard.relay.is_needed:
        others["redis"] = "away" if switchboard.relay.is_lost else "ok"
    failing, weakened = (set(parts.values()) != {"ok"} for parts in (vital, others))
    status = "failing" if failing else "weakened" if weakened else "ok"
    # No call for help depends on this model, so it leaves the status alone.
    others["embedding_model"] = "ok" if configured.embedder() else configured.NO_EMBEDDER
    return JsonResponse({"status": status, **vital, **others}, status=503 if failing else 200)


def _database_and_escalation() -> dict[str, str]:
    """The loop's heartbeat is a write, so a database that can only be read shows here too."""
    try:
        running = escalation_is_running(Home.load(), timezone.now())
    except Error:
        return {"database": "away", "escalation": "stopped"}
    return {"database": "ok", "escalation": "ok" if running else "stopped"}


def _clock() -> str:
    """A clock that is behind the records has lost its date, or disagrees with another machine's."""
    last_said = Turn.objects.order_by("-pk").values_list("at", flat=True).first()
    latest = max(filter(None, (last_said, Home.load().escalation_ran_at)), default=None)
    return "behind the records" if latest and latest > timezone.now() + CLOCK_MAY_LAG else "ok"


def _disk() -> str:
    return "ok" if shutil.disk_usage(settings.CLARA_DATA_DIR).free >= LITTLE_ROOM else "nearly full"
