"""The Ask page, the addresses of what it cites, and the questions that it could not answer.

A question is posted, so that it stays out of addresses, history and logs.
"""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from caregivers import access
from caregivers.assistant.ask.actions import AskResult, ask, dismiss_question
from caregivers.assistant.ask.forms import QuestionForm
from caregivers.assistant.library.core import passages
from caregivers.assistant.library.core.answering import BadQuestion
from caregivers.assistant.library.core.answers import Citation
from caregivers.assistant.library.queries import ready_documents
from caregivers.assistant.library.views import Piece, marked
from caregivers.assistant.models.questions import UnansweredQuestion
from caregivers.portal.guards import StaffRequest, for_care_staff, for_managers, open_resident
from caregivers.review.transcripts.views import address_of
from companion.models import Note

PAGE = 50


@dataclass(frozen=True)
class Source:
    number: int
    passage: passages.Passage
    pieces: list[Piece]
    url: str


@for_care_staff
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def ask_page(request: StaffRequest) -> HttpResponse:
    form = QuestionForm(request.POST if request.method == "POST" else None, user=request.user)
    context = {"form": form, "tab": "ask", "documents": ready_documents().count()}
    if form.is_valid():
        try:
            context |= _shown(ask(reader=request.user, **form.cleaned_data))
        except BadQuestion as fault:
            form.add_error("question", str(fault))
    return render(request, "assistant/ask.html", context)


def _shown(reply: AskResult) -> dict[str, Any]:
    """Quotes from one passage share a number, and are highlighted together."""
    quotes: dict[str, list[Citation]] = {}
    for cited in reply.answer.citations:
        quotes.setdefault(cited.key, []).append(cited)
    sources = {}
    for number, (key, each) in enumerate(quotes.items(), 1):
        passage, spans = each[0].passage, [(cited.start, cited.end) for cited in each]
        whole = Citation(passage, min(spans)[0], max(end for _, end in spans))
        sources[key] = Source(number, passage, marked(passage.text, spans), reply.link_to(whole))
    runs = [
        (is_list, [(claim.text, [sources[key] for key in {c.key: c for c in claim.citations}]) for claim in run])
        for is_list, run in groupby(reply.answer.claims, key=lambda claim: claim.is_item)
    ]
    return {"answer": reply.answer, "about": reply.resident, "runs": runs, "sources": list(sources.values())}


@for_care_staff
@require_safe
def cited_turn(request: StaffRequest, pk: int) -> HttpResponse:
    turn = get_object_or_404(access.turns_for(request.user).select_related("conversation"), pk=pk)
    if turn.conversation.resident_id:
        return redirect(address_of(turn, request.user))
    # The rest of a circle may be outside this reader's scope.
    context = {"resident": open_resident(request, turn.resident_id or 0, "line in a circle"), "turn": turn}
    return render(request, "assistant/cited.html", {"tab": "conversations", **context})


@for_care_staff
@require_safe
def cited_note(request: StaffRequest, pk: int) -> HttpResponse:
    note = get_object_or_404(Note.objects.filter(resident__in=access.residents_for(request.user)), pk=pk)
    context = {"resident": open_resident(request, note.resident_id, "note"), "note": note}
    return render(request, "assistant/cited.html", {"tab": "notes", **context})


@for_managers
@require_safe
def unanswered(request: StaffRequest) -> HttpResponse:
    page = Paginator(UnansweredQuestion.objects.all(), PAGE).get_page(request.GET.get("page"))
    return render(request, "assistant/unanswered.html", {"tab": "unanswered", "page_obj": page})


@for_managers
@require_POST
def dismiss(request: StaffRequest, pk: int) -> HttpResponse:
    if question := UnansweredQuestion.objects.filter(pk=pk).first():
        dismiss_question(question=question, actor=request.user)
    return redirect("unanswered")
