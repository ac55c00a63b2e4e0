"""Addresses for cited turns and notes, which stay right as transcripts and lists of notes grow."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from caregivers import access
from caregivers.views.guards import StaffRequest, for_care_staff, open_resident
from caregivers.views.transcripts import address_of
from companion.models import Note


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
