from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from caregivers.admin.base import KeptAdmin
from moderator.models import Theme


@admin.register(Theme)
class ThemeAdmin(KeptAdmin):
    list_display = ["title", "introduction", "in_use"]
    list_filter = ["in_use"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["key"] if obj else []

    def save_model(self, request: HttpRequest, obj: Theme, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if set(form.changed_data) - {"in_use"}:
            Theme.objects.filter(pk=obj.pk).update(is_starter=False)
