"""Keeping a form that could not be saved, and discarding one that its author no longer wants."""

from http import HTTPStatus

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from caregivers.portal.guards import StaffRequest
from caregivers.portal.submissions.actions import discard_superseded, keep_unsaved
from caregivers.portal.submissions.sent_form import RESTORED, SentForm


def keep(sent: SentForm) -> bool:
    form = sent.as_unsaved() if sent.is_worth_keeping else None
    if form is None or not keep_unsaved(form=form):
        return False
    discard_superseded(by=form, restored=sent.request.POST.get(RESTORED, ""))
    return True


@csrf_exempt
@login_not_required
@require_POST
def keep_at_sign_out(request: HttpRequest) -> HttpResponse:
    """The session has ended by now, so the form's signed token is what shows whose it is."""
    sent = SentForm.of(request)
    return HttpResponse(status=HTTPStatus.NO_CONTENT if sent and keep(sent) else HTTPStatus.BAD_REQUEST)


@require_POST
def discard(request: StaffRequest, pk: int) -> HttpResponse:
    request.user.unsaved_forms.filter(pk=pk).delete()
    sent = SentForm.of(request)
    return redirect(sent.page if sent else "portal")
