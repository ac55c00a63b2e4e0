"""Accounts and their credentials."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.http import HttpRequest

from caregivers.admin.base import KeptAdmin, ListOnlyAdmin
from caregivers.models import ApiToken, Station, User
from companion import events


@admin.register(User)
class StaffAdmin(KeptAdmin, UserAdmin):
    list_display = ["username", "name", "role", "is_active", "last_login"]
    list_filter = ["role", "units", "is_active"]
    search_fields = ["username", "name"]
    filter_horizontal = ["units"]
    fieldsets = [(None, {"fields": ["username", "password", "name", "email", "role", "units", "is_active"]})]
    add_fieldsets = [(None, {"fields": ["username", "name", "role", "units", "password1", "password2"]})]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """A manager cannot lock themselves out, so a home always keeps one."""
        return ["role", "is_active"] if obj == request.user else []

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.save()
        events.nudge(events.BOARDS)


@admin.register(ApiToken)
class ApiTokenAdmin(ListOnlyAdmin):
    """Deleting a token revokes it."""

    list_display = ["__str__", "made_at"]
    list_select_related = ["user"]


@admin.register(Station)
class StationAdmin(ListOnlyAdmin):
    list_display = ["__str__", "opened_at"]
    list_select_related = ["user"]
