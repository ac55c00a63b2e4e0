"""Conversations, read-only, with the trace of each turn."""

import json
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from caregivers import access
from caregivers.admin.base import KeptAdmin, ListOnlyAdmin, ResidentDataAdmin, actor
from caregivers.review.transcripts.queries import readable_conversations
from companion.models import Conversation


@admin.register(Conversation)
class SessionLogAdmin(ResidentDataAdmin, ListOnlyAdmin, KeptAdmin):
    list_display = ["started_at", "resident"]
    list_filter = ["resident__unit"]
    list_select_related = ["resident"]
    search_fields = ["resident__first_name", "resident__last_name", "resident__record_id"]
    date_hierarchy = "started_at"
    change_form_template = "admin/session_log.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Conversation]:
        return readable_conversations(actor(request))

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        turns = access.turns_for(actor(request)).filter(conversation=context["original"]).select_related("resident")
        context["turns"] = [(turn, json.dumps(turn.trace, indent=2, ensure_ascii=False)) for turn in turns]
        return super().render_change_form(request, context, *args, **kwargs)
