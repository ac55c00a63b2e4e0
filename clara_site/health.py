from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from caregivers.queries.board import escalation_is_running
from companion import configured
from companion.models import Home


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """A weakened screen is reported but is still 200: taking Clara out of service would be worse."""
    running = escalation_is_running(Home.load(), timezone.now())
    whole = configured.embedder() is not None
    report = {
        "status": "failing" if not running else "ok" if whole else "weakened",
        "database": "ok",
        "escalation": "ok" if running else "stopped",
        "risk_screen": "ok" if whole else "weakened: rules only",
    }
    return JsonResponse(report, status=200 if running else 503)
