"""The question that is asked before a button destroys something.

It is a page and not the browser's own dialog, which would stop the page's scripts and so silence its alerts.
"""

from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import render

from caregivers.portal.submissions.sent_form import SentForm

CONFIRMED = "form_confirmed"


@dataclass(frozen=True)
class Confirmation:
    question: str
    consequence: str
    button: str = "Remove"
    # The name of the button that destroys, where the same address also saves.
    only_for: str = ""


# By the name of the route that the button posts to.
CONFIRMATIONS = {
    "cancel_report": Confirmation(
        "Discard this report?", "What has been written, and any edits, will be lost.", "Discard it"
    ),
    "discard_unsaved_form": Confirmation("Discard what you typed?", "It has not been saved anywhere.", "Discard it"),
    "dismiss_unanswered": Confirmation("Dismiss this question?", "It leaves the list for everyone.", "Dismiss"),
    "edit_avoided_topic": Confirmation("Remove this topic to avoid?", "Clara may then bring it up.", only_for="remove"),
    "edit_comfort_topic": Confirmation("Remove this comfort topic?", "Clara will stop offering it.", only_for="remove"),
    "edit_key_person": Confirmation(
        "Remove this person?", "Clara will no longer know who they are, or whether they are living.", only_for="remove"
    ),
    "remove_answer": Confirmation("Remove this answer?", "Clara will stop giving it. This cannot be undone."),
    "remove_memory": Confirmation("Remove this memory?", "Its photo goes too. This cannot be undone."),
    "remove_trigger_phrase": Confirmation("Remove this phrase?", "It may no longer call staff when it is said."),
    "reset_two_step": Confirmation(
        "Switch off their two-step sign-in?", "Their app and recovery codes will stop working.", "Switch it off"
    ),
    "retire_case": Confirmation("Remove this case?", "The risk screen will no longer be checked against it."),
    "revoke_device": Confirmation(
        "Disconnect this tablet?", "It cannot call for help until it is paired again.", "Revoke"
    ),
    "revoke_station": Confirmation(
        "Stop that screen's alerts?", "It stays silent until someone signs in on it.", "Stop its alerts"
    ),
    "revoke_token": Confirmation("Revoke this token?", "Any program that uses it will be refused.", "Revoke"),
    "stop_station": Confirmation(
        "Stop alerts on this screen?", "It stays silent until someone signs in on it.", "Stop alerts"
    ),
}


def confirmation_page(sent: SentForm) -> HttpResponse | None:
    """None if the form destroys nothing, or has been confirmed."""
    request, route = sent.request, sent.request.resolver_match
    confirmation = CONFIRMATIONS.get(route.view_name) if route else None
    if confirmation is None or CONFIRMED in request.POST:
        return None
    if confirmation.only_for and confirmation.only_for not in request.POST:
        return None
    fields = [(name, value) for name, values in request.POST.lists() for value in values]
    context = {"confirmation": confirmation, "fields": fields, "confirmed": CONFIRMED, "back": sent.page}
    return render(request, "caregivers/forms/confirm.html", context)
