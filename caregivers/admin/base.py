from typing import Any, cast

from django.contrib import admin
from django.http import HttpRequest

from caregivers.models import User


def actor(request: HttpRequest) -> User:
    return cast(User, request.user)


class KeptAdmin(admin.ModelAdmin):
    """For rows that are part of the record, and so are never deleted here."""

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ListOnlyAdmin(admin.ModelAdmin):
    """For rows that Clara writes."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
