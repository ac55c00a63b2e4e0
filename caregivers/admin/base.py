from typing import Any, cast

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from caregivers import audit
from caregivers.models import AuditEntry, User
from caregivers.portal.forms import EditForm
from companion.models import Resident


def actor(request: HttpRequest) -> User:
    return cast(User, request.user)


class MergingAdmin(admin.ModelAdmin):
    """Keeps a colleague's change, as the portal's forms do. A form of its own must extend `EditForm`."""

    form = EditForm

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.save(update_fields=form.changed_columns if change else None)


class AuditedAdmin(MergingAdmin):
    """Puts changes in the audit log, beside Django's own history."""

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        audit.changed(actor(request), f"{self.opts.verbose_name} {obj.pk} added (admin)")
        return super().log_addition(request, obj, message)

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        if fields := [name for part in message for name in part.get("changed", {}).get("fields", [])]:
            audit.changed(actor(request), f"{self.opts.verbose_name} {obj.pk}: {', '.join(fields).lower()} (admin)")
        return super().log_change(request, obj, message)


class KeptAdmin(AuditedAdmin):
    """For rows that are part of the record, and so are never deleted here."""

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ListOnlyAdmin(admin.ModelAdmin):
    """For rows that Clara writes."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ResidentDataAdmin(MergingAdmin):
    """Reads are audited here. Writes go through the portal's actions, which check and audit them."""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        page = super().changelist_view(request, extra_context)
        self._read(request, f"list of {self.opts.verbose_name_plural}")
        return page

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        row = super().get_object(request, object_id, from_field)
        if row and request.method == "GET" and self.has_view_permission(request):
            self._read(request, str(self.opts.verbose_name), row if isinstance(row, Resident) else row.resident)
        return row

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except ValidationError as refusal:
            # An action refused, and everything was rolled back. The second pass shows why, with what was typed.
            request.META["clara.refusal"] = refusal.messages
            return super().changeform_view(request, *args, **kwargs)

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, *args, **kwargs)
        if "clara.refusal" not in request.META:
            return form

        def clean(self: Any) -> None:
            raise ValidationError(request.META["clara.refusal"])

        return type(form.__name__, (form,), {"clean": clean})

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        row = super().get_object(request, object_id)
        about = {"resident": getattr(row, "resident_id", row.pk)} if row else {}
        return redirect(reverse("audit_log", query=about))

    # Django's own history would keep a resident's name after their erasure.
    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        return None

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        return None

    def log_deletions(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        return None

    def _read(self, request: HttpRequest, what: str, resident: Resident | None = None) -> None:
        audit.record(actor=actor(request), kind=AuditEntry.Kind.READ, what=f"{what} (admin)", resident=resident)
