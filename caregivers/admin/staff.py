"""Accounts and units are listed here and changed in the portal, so that their rules are in one place."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from caregivers.admin.base import KeptAdmin, ListOnlyAdmin
from caregivers.models import User
from companion.models import Unit


class InThePortalAdmin(ListOnlyAdmin, KeptAdmin):
    add_page: str
    change_page: str

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if object_id is None:
            return redirect(self.add_page)
        row = self.get_object(request, object_id)
        if row is None:
            raise Http404
        return redirect(self.change_page, row.pk)


@admin.register(User)
class StaffAdmin(InThePortalAdmin):
    add_page, change_page = "add_staff", "staff_member"
    list_display = ["username", "name", "role", "is_active", "last_login"]
    list_filter = ["role", "units", "is_active"]
    search_fields = ["username", "name"]


@admin.register(Unit)
class UnitAdmin(InThePortalAdmin):
    add_page, change_page = "add_unit", "rename_unit"
