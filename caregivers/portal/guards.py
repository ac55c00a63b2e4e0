"""Role checks for pages. Signing in is required by middleware; rows are scoped in `access`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from caregivers import access, audit
from caregivers.models import AuditEntry, User
from companion.models import Resident

BACKGROUND = "X-Clara-Background"

View = Callable[..., HttpResponseBase]


class StaffRequest(HttpRequest):
    user: User


def only(allowed: Callable[[User], bool]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: StaffRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not allowed(request.user):
                raise PermissionDenied
            return view(request, *args, **kwargs)

        return guarded

    return decorate


def open_resident(request: StaffRequest, pk: int, what: str) -> Resident:
    """The resident, if this person may see them. Viewing a page of theirs goes in the audit log."""
    resident = get_object_or_404(access.residents_for(request.user).select_related("unit"), pk=pk)
    if request.method == "GET":
        audit.record(actor=request.user, kind=AuditEntry.Kind.READ, what=what, resident=resident)
    return resident


for_care_staff = only(lambda user: user.gives_care)
for_senior_staff = only(lambda user: user.is_senior)
for_managers = only(lambda user: user.is_manager)


def is_background(request: HttpRequest) -> bool:
    """A page refreshing itself through refresh.js, which is nobody's doing."""
    return request.method == "GET" and request.headers.get(BACKGROUND) == "1"
