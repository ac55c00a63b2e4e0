"""What lets the resident's page sit on a tablet's home screen, and open with its Help button with no network."""

import hashlib
import json
from functools import cache

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe

PAGE_COLOUR = "#faf3e7"
# Everything under static/ that the resident's page loads.
PAGE_FILES = ("companion/**/*.*", "moderator/**/*.*", "clara_site/fonts/atkinson*", "clara_site/logo.svg")


@login_not_required
@require_safe
def manifest(request: HttpRequest) -> JsonResponse:
    icons = [
        {"src": static(f"clara_site/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png"}
        for size in (192, 512)
    ]
    description = {
        "name": "Clara",
        "short_name": "Clara",
        "start_url": reverse("chat"),
        "scope": "/",
        "display": "standalone",
        "background_color": PAGE_COLOUR,
        "theme_color": PAGE_COLOUR,
        "icons": icons,
    }
    return JsonResponse(description, content_type="application/manifest+json")


@login_not_required
@require_safe
def worker(request: HttpRequest) -> HttpResponse:
    """Not a static file, because it lists the page's files, and must change whenever one of them does."""
    addresses, version = _page_files()
    script = render_to_string("companion/worker.js", {"files": json.dumps(addresses), "version": version})
    # A tablet may also be left at the front page or the pairing page, which are not beneath this address.
    return HttpResponse(script, content_type="text/javascript", headers={"Service-Worker-Allowed": "/"})


@login_not_required
@require_safe
def offline(request: HttpRequest) -> HttpResponse:
    return HttpResponse(spare_page())


def spare_page() -> str:
    """The resident's page with nothing of the resident in it. It needs no database, and is safe to keep in a cache."""
    return render_to_string("companion/chat.html", {"spare": True})


@cache
def _page_files() -> tuple[list[str], str]:
    """Their addresses, and a digest of them and of the spare page."""
    root = settings.ASSETS / "static"
    files = sorted(file for pattern in PAGE_FILES for file in root.glob(pattern))
    digest = hashlib.sha256(spare_page().encode() + b"".join(file.read_bytes() for file in files))
    return [static(file.relative_to(root).as_posix()) for file in files], digest.hexdigest()[:16]
