"""Trying a sentence on Clara. The words are not stored and nobody is alerted."""

from typing import Any

from asgiref.sync import async_to_sync
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from caregivers import audit
from caregivers.models import AuditEntry, User
from caregivers.portal.decisions import explain, in_words
from caregivers.portal.guards import StaffRequest, for_care_staff
from caregivers.review.rehearsal.forms import RehearsalForm
from companion.chat import rehearsal
from companion.core.situation import Person
from companion.core.subtypes import Subtype
from companion.knowledge.bank import usable_entries
from companion.knowledge.situation import fresh_situation, person_of
from companion.models import Home
from companion.runtime import configured

EXAMPLES = (
    ("A fall, understated", "My legs went from under me"),
    ("A fall, long ago", "I fell off a hay cart when I was a girl"),
    ("Growing distress", "I'm frightened\nI'm so worried\nI feel so scared"),
    ("A medical question", "What are these tablets for?"),
)
SOURCES = {
    "script": "A fixed safety script",
    "bank": "The reply bank",
    "model": "The language model",
    "answer": "An answer that staff approved",
    "memory": "A memory that staff approved",
}


@sensitive_post_parameters()
@for_care_staff
@require_http_methods(["GET", "POST"])
def rehearse(request: StaffRequest) -> HttpResponse:
    home = Home.load()
    form = RehearsalForm(request.POST if request.method == "POST" else None, request.user, home)
    turns = _rehearsed(request.user, home, form.cleaned_data) if form.is_valid() else []
    context = {"tab": "rehearse", "form": form, "turns": [*map(_shown, turns)], "examples": EXAMPLES}
    return render(request, "caregivers/screening/rehearse.html", context)


def _rehearsed(user: User, home: Home, asked: dict[str, Any]) -> list[rehearsal.Rehearsed]:
    resident = asked["resident"]
    if resident:
        audit.record(actor=user, kind=AuditEntry.Kind.READ, what="profile, for a rehearsal", resident=resident)
    situation = fresh_situation(home, timezone.now(), person_of(resident) if resident else Person())
    model = configured.model_for(home, [resident] if resident else []) if asked.get("use_model") else None
    return async_to_sync(rehearsal.rehearse)(asked["said"], situation, usable_entries(home), model)


def _shown(turn: rehearsal.Rehearsed) -> dict[str, Any]:
    risk, reply = turn.analysis.risk, turn.reply
    about = f" ({in_words(reply.subtype).lower()})" if reply.subtype not in ("", Subtype.GENERAL) else ""
    return {
        "text": turn.text,
        "decision": explain(risk),
        "rule": risk.rule if risk.layer == "rule" else "",
        "heard": risk.heard,
        "safeguarding": risk.safeguarding,
        "emotion": in_words(turn.analysis.emotion),
        "intent": in_words(reply.intent) + about,
        "reply": reply.text,
        "source": SOURCES.get(reply.source, in_words(reply.source)),
    }
