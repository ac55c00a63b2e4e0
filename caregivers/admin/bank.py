"""Curating the bank."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from caregivers.actions import audit
from caregivers.admin.base import KeptAdmin, actor
from companion.actions.bank import approve_entries, save_entry, set_withdrawn
from companion.core import bank
from companion.core.pacing import pace
from companion.core.subtypes import SUBTYPES
from companion.models import BankEntry


class EntryForm(forms.ModelForm):
    subtype = forms.ChoiceField(
        choices=[(intent.replace("_", " "), [(name, name) for name in names]) for intent, names in SUBTYPES.items()],
        initial="general",
    )
    text = forms.CharField(
        max_length=1500,
        widget=forms.Textarea({"rows": 6, "class": "vLargeTextField"}),
        help_text="May hold “, {name}”, {weekday}, {part_of_day}, {clock}, {date}, {home}, {room}, {topic} "
        "or {detail}.",
    )


class StatusFilter(admin.SimpleListFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("waiting", "Not approved"), ("approved", "Approved"), ("withdrawn", "Withdrawn")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[BankEntry]) -> QuerySet[BankEntry]:
        if self.value() in ("waiting", "approved"):
            return queryset.filter(withdrawn=False, approved_at__isnull=self.value() == "waiting")
        return queryset.filter(withdrawn=True) if self.value() == "withdrawn" else queryset


class TagFilter(admin.SimpleListFilter):
    title = parameter_name = "tag"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(tag, tag) for tag in sorted({tag for entry in _tagged() for tag in entry.tag_list})]

    def queryset(self, request: HttpRequest, queryset: QuerySet[BankEntry]) -> QuerySet[BankEntry]:
        if not self.value():
            return queryset
        return queryset.filter(pk__in=[entry.pk for entry in _tagged() if self.value() in entry.tag_list])


class FilledValuesFilter(admin.AllValuesFieldListFilter):
    """An empty value would be a link with no words."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.lookup_choices = self.lookup_choices.exclude(**{self.field_path: ""})


def _tagged() -> QuerySet[BankEntry]:
    return BankEntry.objects.exclude(tags="").only("tags")


@admin.register(BankEntry)
class BankEntryAdmin(KeptAdmin):
    form = EntryForm
    list_display = ["wording", "intent", "subtype", "theme", "tags", "status"]
    list_filter = [
        StatusFilter,
        "intent",
        TagFilter,
        ("mood", FilledValuesFilter),
        "subtype",
        ("theme", FilledValuesFilter),
    ]
    list_select_related = ["approved_by"]
    list_per_page = 50
    search_fields = ["text", "theme", "tags", "key"]
    fields = ["status", "intent", "subtype", "text", "preview", "theme", "mood", "tags"]
    readonly_fields = ["status", "preview"]
    actions = ["approve", "withdraw", "restore"]

    @admin.display(ordering="text")
    def wording(self, entry: BankEntry) -> str:
        return entry.text

    @admin.display
    def status(self, entry: BankEntry) -> str:
        if entry.withdrawn:
            return "Withdrawn"
        if entry.approved_at:
            return f"Approved by {entry.approved_by} on {entry.approved_at:%d %b %Y}"
        return "Starter text" if entry.is_starter else "Not approved"

    @admin.display(description="As a resident sees it")
    def preview(self, entry: BankEntry) -> str:
        saved = BankEntry.objects.filter(pk=entry.pk).first()
        if saved is None:
            return "Save to see a preview."
        shown = saved.as_entry()
        return render_to_string("admin/bank_preview.html", {"pacing": pace(bank.preview(shown), shown.intent)})

    def save_model(self, request: HttpRequest, obj: BankEntry, form: Any, change: bool) -> None:
        save_entry(entry=obj)

    def response_change(self, request: HttpRequest, obj: BankEntry) -> HttpResponse:
        if "_approve" in request.POST:
            self.approve(request, BankEntry.objects.filter(pk=obj.pk))
        return super().response_change(request, obj)

    @admin.action(description="Approve in my name", permissions=["change"])
    def approve(self, request: HttpRequest, entries: QuerySet[BankEntry]) -> None:
        self._report(request, approve_entries(entries=entries, actor=actor(request)), "approved")

    @admin.action(description="Withdraw: Clara stops using these", permissions=["change"])
    def withdraw(self, request: HttpRequest, entries: QuerySet[BankEntry]) -> None:
        self._report(request, set_withdrawn(entries=entries, withdrawn=True), "withdrawn")

    @admin.action(description="Put back in use", permissions=["change"])
    def restore(self, request: HttpRequest, entries: QuerySet[BankEntry]) -> None:
        self._report(request, set_withdrawn(entries=entries, withdrawn=False), "back in use")

    def _report(self, request: HttpRequest, count: int, outcome: str) -> None:
        audit.changed(actor(request), f"bank entries: {count} {outcome} (admin)")
        self.message_user(request, f"{count} {outcome}.")
