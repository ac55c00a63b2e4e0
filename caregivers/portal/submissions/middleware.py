"""What happens around every form on a staff page: it is confirmed if it destroys, acted on once, and never lost."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from caregivers.portal.submissions import actions
from caregivers.portal.submissions.actions import discard_superseded
from caregivers.portal.submissions.confirmations import confirmation_page
from caregivers.portal.submissions.sent_form import RESTORED, SentForm
from caregivers.portal.submissions.views import keep

ALREADY_SENT = "That had already been sent, so it was not done a second time."
SIGNED_OUT = "That was not saved, because the screen had been signed out. Sign in to get back what you typed."
SOMEONE_ELSES = "That page was opened by someone else, so nothing was saved. What they typed is kept for them."
OUT_OF_DATE = "That was not saved, because the page was opened before you last signed in. Please send it again."
GONE = "That was not saved, because what it belongs to has been removed or moved."


def shown_once(response: HttpResponse) -> HttpResponse:
    """Marks a page that shows a new secret. Like a redirect, it means that the form has been acted on."""
    response.is_shown_once = True  # type: ignore[attr-defined]
    return response


class StaffFormsMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        sent = SentForm.of(request)
        if sent is None or sent.author_id is None or request.path == reverse("keep_unsaved_form"):
            return self.get_response(request)
        if request.user.pk == sent.author_id:
            return self._act_once(sent)
        return self._after_the_session(sent)

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        """Django calls this once the checks for signing in and for forged requests have passed."""
        sent = SentForm.of(request)
        return confirmation_page(sent) if sent else None

    def _act_once(self, sent: SentForm) -> HttpResponse:
        request = sent.request
        submission = actions.claim(digest=sent.digest, editing=request.path[:200] if sent.is_edit else None)
        if submission.destination:
            messages.info(request, ALREADY_SENT)
            return redirect(submission.destination)
        destination = None
        try:
            response = self.get_response(request)
            destination = sent.page if hasattr(response, "is_shown_once") else response.get("Location")
        finally:
            actions.finish(submission=submission, destination=destination)
        if destination:
            discard_superseded(by=sent.as_unsaved(), restored=request.POST.get(RESTORED, ""))
        elif response.status_code >= HTTPStatus.FORBIDDEN:
            return _after_a_failure(sent, response)
        return response

    def _after_the_session(self, sent: SentForm) -> HttpResponse:
        request = sent.request
        is_kept = not actions.find_done(digest=sent.digest) and keep(sent)
        if not is_kept:
            return self.get_response(request)
        if request.user.is_authenticated:
            messages.warning(request, SOMEONE_ELSES)
            return redirect("portal")
        messages.warning(request, SIGNED_OUT)
        return redirect_to_login(sent.page)


def _after_a_failure(sent: SentForm, response: HttpResponse) -> HttpResponse:
    """An error page has no form, so what was typed would be lost with it."""
    request = sent.request
    if not keep(sent):
        return response
    if response.status_code == HTTPStatus.NOT_FOUND:
        messages.error(request, GONE)
        return redirect("portal")
    # Signing in changes the browser's CSRF token, and Django then refuses a page that is still open in another tab.
    if response.status_code == HTTPStatus.FORBIDDEN and not getattr(request, "csrf_processing_done", False):
        messages.error(request, OUT_OF_DATE)
        return redirect(sent.page)
    return response
