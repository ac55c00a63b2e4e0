"""Template tags that every template has, through `builtins` in the settings."""

from typing import Any

from django import template
from django.http import HttpRequest
from django.template.defaulttags import CsrfTokenNode
from django.utils.html import format_html

from caregivers.models import User
from caregivers.portal.submissions.queries import unsaved_forms_of
from caregivers.portal.submissions.sent_form import STAFF_PAGES, TOKEN, make_token

register = template.Library()


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    """Takes the place of Django's tag and adds Clara's token, so that no form, the admin's included, can lack it."""
    djangos, request = CsrfTokenNode().render(context), _request(context)
    if request is None or not request.path.startswith(STAFF_PAGES):
        return djangos
    hidden = '{}<input type="hidden" name="{}" value="{}" autocomplete="off">'
    return format_html(hidden, djangos, TOKEN, make_token(request))


@register.inclusion_tag("caregivers/forms/unsaved.html", takes_context=True)
def unsaved_forms(context: template.Context) -> dict[str, Any]:
    request = _request(context)
    # The answer to a post already holds what was typed, and must not be filled in over it.
    if request is None or not isinstance(request.user, User) or request.method != "GET":
        return {}
    return {"forms": unsaved_forms_of(request.user), "here": request.get_full_path()}


def _request(context: template.Context) -> HttpRequest | None:
    """None for what a socket draws, and for an error page drawn before Django knew who was asking."""
    request = getattr(context, "request", None)
    return request if hasattr(request, "user") else None
