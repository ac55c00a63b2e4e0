"""Role checks for pages. Signing in is required by middleware; rows are scoped in `access`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase

from caregivers.models import User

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


for_care_staff = only(lambda user: user.gives_care)
for_managers = only(lambda user: user.is_manager)
