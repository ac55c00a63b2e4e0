"""Flagging a reply, and a senior's review of it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from caregivers import access, audit
from caregivers.models import AuditEntry
from caregivers.portal.guards import StaffRequest, for_care_staff, for_senior_staff
from caregivers.review.flags.actions import flag_reply, review_flag
from caregivers.review.flags.forms import FlagForm, ReviewForm
from caregivers.review.flags.queries import flags_for
from caregivers.review.transcripts.reasons import reasons_for
from caregivers.review.transcripts.views import address_of
from companion.models import BankEntry, Turn

FLAGS_A_PAGE = 30


@for_care_staff
@require_http_methods(["GET", "POST"])
def flag(request: StaffRequest, pk: int) -> HttpResponse:
    people = [Turn.Speaker.RESIDENT, Turn.Speaker.GUEST]
    turn = get_object_or_404(access.turns_for(request.user).exclude(speaker__in=people), pk=pk)
    form = FlagForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        flag_reply(turn=turn, actor=request.user, **form.cleaned_data)
        messages.success(request, "The reply is flagged for a senior to review.")
        return redirect(address_of(turn, request.user))
    return render(request, "caregivers/flags/flag.html", {"form": form, **_open_exchange(request, turn)})


@for_senior_staff
@require_safe
def flags(request: StaffRequest) -> HttpResponse:
    rows = flags_for(request.user).select_related("turn__resident", "flagged_by", "reviewed_by")
    reviewed = request.GET.get("show") == "reviewed"
    rows = rows.exclude(reviewed_at=None).order_by("-reviewed_at") if reviewed else rows.filter(reviewed_at=None)
    audit.record(actor=request.user, kind=AuditEntry.Kind.READ, what="flagged replies")
    page = Paginator(rows, FLAGS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "caregivers/flags/list.html", {"page_obj": page, "reviewed": reviewed})


@for_senior_staff
@require_http_methods(["GET", "POST"])
def review(request: StaffRequest, pk: int) -> HttpResponse:
    flagged = get_object_or_404(flags_for(request.user).select_related("turn"), pk=pk)
    form = ReviewForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        if review_flag(flag=flagged, actor=request.user, **form.cleaned_data):
            messages.success(request, "The review is recorded.")
            return redirect("flags")
        form.add_error(None, "This has already been reviewed, so your words were not saved.")
        flagged.refresh_from_db()
    context = {
        "flag": flagged,
        "form": form,
        "reasons": reasons_for(flagged.turn),
        "entry": BankEntry.objects.filter(key=flagged.turn.entry_key).first(),
    }
    return render(request, "caregivers/flags/review.html", {**context, **_open_exchange(request, flagged.turn)})


def _open_exchange(request: StaffRequest, reply: Turn) -> dict[str, object]:
    audit.record(actor=request.user, kind=AuditEntry.Kind.READ, what="transcript", resident=reply.resident)
    said = access.turns_for(request.user).filter(reply=reply).first()
    return {"reply": reply, "said": said, "in_transcript": address_of(reply, request.user)}
