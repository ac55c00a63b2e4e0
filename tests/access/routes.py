"""Every route in the URLconf, with its arguments filled in."""

import re
from functools import cache
from operator import attrgetter

from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.urls import get_resolver

# What comes just before an argument, and what fills it: a row from records.py or world.py, or a function of them.
# The longest ending that matches is used. A new route needs at most one line here.
ARGUMENTS = {
    "residents/ resident/": "resident",
    "alerts/": "alert",
    "conversations/ conversation/": "conversation",
    "turns/": "turn",
    "replies/": "reply",
    "flags/": "flag",
    "cases/": "case",
    "changes/": "change",
    "notes/ note/": "note",
    "people/": "key_person",
    "comfort-topics/ comforttopic/": "comfort_topic",
    "avoided-topics/": "avoided_topic",
    "devices/": "device",
    "answers/": "answer",
    "questions/": "question",
    "memories/ photos/": "memory",
    "suggestions/": "suggestion",
    "circles/": "circle",
    "theme/": "circle.theme",
    "phrases/": "phrase",
    "library/": "passage.document",
    "passages/": "passage",
    "unanswered/": "unanswered",
    "reports/": "report",
    "figures/": lambda rows: "count-1",
    "unsaved-forms/": lambda rows: 1,
    "import/": "upload",
    "bankentry/": "entry",
    "channel/": "channel",
    "staff/ user/": "colleague",
    "units/ unit/": "resident.unit",
    "tokens/": lambda rows: rows.colleague.api_tokens.get(),
    "stations/": lambda rows: rows.colleague.stations.get(),
    "password/": lambda rows: rows.link[0],
    "password/<uidb64>/": lambda rows: rows.link[1],
    "/demo/resident/": "resident.record_id",
    "/demo/staff/": "colleague.username",
    "/admin/": lambda rows: "companion",
    "/admin/r/": lambda rows: 1,
    "/admin/r/<path:content_type_id>/": "resident",
}
_BY_ENDING = {ending: filler for endings, filler in ARGUMENTS.items() for ending in endings.split()}


@cache
def routes():
    found = extract_views_from_urlpatterns(get_resolver().url_patterns)
    return sorted({simplify_regex(pattern) for _, pattern, _, _ in found})


def fill(route, rows):
    def argument(match):
        before = route[: match.start()]
        endings = [ending for ending in _BY_ENDING if before.endswith("/" + ending.lstrip("/"))]
        assert endings, f"Say what fills {match[0]} in {route}: add a line to ARGUMENTS in {__name__}."
        filler = _BY_ENDING[max(endings, key=len)]
        value = (attrgetter(filler) if isinstance(filler, str) else filler)(rows)
        return str(getattr(value, "pk", value))

    return re.sub(r"<[^>]+>", argument, route)


def addresses(rows):
    return [fill(route, rows) for route in routes()]
