"""The Ask page. A question is posted, so that it stays out of addresses, history and logs."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from caregivers.assistant.actions.asking import Reply, ask
from caregivers.assistant.core import passages
from caregivers.assistant.core.answering import BadQuestion
from caregivers.assistant.core.answers import Citation
from caregivers.assistant.forms.ask import QuestionForm
from caregivers.assistant.queries.library import ready_documents
from caregivers.assistant.views.marking import Piece, marked
from caregivers.views.guards import StaffRequest, for_care_staff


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


def _shown(reply: Reply) -> dict[str, Any]:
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
