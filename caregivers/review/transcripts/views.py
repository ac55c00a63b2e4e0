"""A resident's conversations, and what was said in one."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from caregivers import access, audit
from caregivers.models import AuditEntry, User
from caregivers.portal.guards import StaffRequest, for_care_staff, open_resident
from caregivers.review.transcripts.forms import ConversationSearch
from caregivers.review.transcripts.queries import conversations_of, readable_conversations, summaries
from caregivers.review.transcripts.reasons import reasons_for
from companion.models import Turn

CONVERSATIONS_A_PAGE = 20
TURNS_A_PAGE = 100


@for_care_staff
@require_safe
def conversations(request: StaffRequest, pk: int) -> HttpResponse:
    resident, search = open_resident(request, pk, "conversations"), ConversationSearch(request.GET)
    rows = conversations_of(request.user, resident, search.cleaned_data["q"] if search.is_valid() else "")
    page = Paginator(rows, CONVERSATIONS_A_PAGE).get_page(request.GET.get("page"))
    context = {"search": search, "page_obj": page, "summaries": summaries(request.user, resident, page)}
    return render(
        request, "caregivers/residents/conversations.html", {"resident": resident, "tab": "conversations", **context}
    )


@for_care_staff
@require_safe
def transcript(request: StaffRequest, pk: int) -> HttpResponse:
    conversation = get_object_or_404(readable_conversations(request.user), pk=pk)
    turns = access.turns_for(request.user).filter(conversation=conversation).select_related("resident")
    turns = turns.prefetch_related("flags__flagged_by", "flags__reviewed_by")
    page = Paginator(turns, TURNS_A_PAGE).get_page(request.GET.get("page"))
    for resident in {turn.resident for turn in page} - {None}:
        audit.record(actor=request.user, kind=AuditEntry.Kind.READ, what="transcript", resident=resident)
    context = {
        "conversation": conversation,
        "resident": conversation.resident,
        "tab": "conversations",
        "page_obj": page,
        "lines": [(turn, [] if turn.speaker == Turn.Speaker.RESIDENT else reasons_for(turn)) for turn in page],
    }
    return render(request, "caregivers/residents/transcript.html", context)


def address_of(turn: Turn, user: User) -> str:
    """The turn's place in its transcript."""
    turns = access.turns_for(user).filter(conversation=turn.conversation_id).values_list("pk", flat=True)
    page = list(turns).index(turn.pk) // TURNS_A_PAGE + 1
    return reverse("transcript", args=[turn.conversation_id], query={"page": page}, fragment=f"turn-{turn.pk}")
