"""Curating the bank."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.html import format_html

from caregivers import audit
from caregivers.admin.base import KeptAdmin, actor
from caregivers.portal.forms import EditForm, fingerprint
from companion.core.replies import bank
from companion.core.replies.pacing import pace
from companion.core.subtypes import SUBTYPES, Subtype
from companion.knowledge.bank import approve_entries, in_use, save_entry, set_withdrawn
from companion.models import BankEntry, Home

LISTED = "_listed-"
UNREAD_CHANGE = "Saved but not approved, because someone else changed the wording meanwhile. Read it, then approve it."


class EntryForm(EditForm):
    subtype = forms.ChoiceField(
        choices=[
            (intent.replace("_", " "), [(name.value, name.value) for name in names])
            for intent, names in SUBTYPES.items()
        ],
        initial=Subtype.GENERAL.value,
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
        return [
            ("used", "In use"),
            ("held", "Not in use until approved"),
            ("waiting", "Not approved"),
            ("approved", "Approved"),
            ("withdrawn", "Withdrawn"),
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet[BankEntry]) -> QuerySet[BankEntry]:
        conditions = {
            "used": Q(is_in_use=True),
            "held": Q(is_in_use=False, withdrawn=False),
            "waiting": Q(withdrawn=False, approved_at__isnull=True),
            "approved": Q(withdrawn=False, approved_at__isnull=False),
            "withdrawn": Q(withdrawn=True),
        }
        return queryset.filter(conditions.get(self.value() or "", Q()))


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


def _in_use() -> Q:
    return in_use(Home.load().approved_only)


def _pinned(entries: QuerySet[BankEntry]) -> QuerySet[BankEntry]:
    """The same rows even after an action has taken them out of the list's filter."""
    return BankEntry.objects.filter(pk__in=list(entries.values_list("pk", flat=True)))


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

    def get_queryset(self, request: HttpRequest) -> QuerySet[BankEntry]:
        return super().get_queryset(request).annotate(is_in_use=_in_use())

    @admin.display(ordering="text")
    def wording(self, entry: BankEntry) -> str:
        """The fingerprint comes back with an action, and shows whether this is still the wording that was read."""
        shown = '{}<input type="hidden" name="{}{}" value="{}">'
        return format_html(shown, entry.text, LISTED, entry.pk, fingerprint(entry.text))

    @admin.display
    def status(self, entry: BankEntry) -> str:
        if entry.approved_at:
            approval = f"Approved by {entry.approved_by} on {entry.approved_at:%d %b %Y}"
        else:
            approval = "Starter text" if entry.is_starter else "Not approved"
        if entry.withdrawn:
            return f"Withdrawn, so not in use. {approval}"
        # An entry that is being added has not come from `get_queryset`.
        return f"In use. {approval}" if getattr(entry, "is_in_use", False) else f"Not in use. {approval}"

    @admin.display(description="As a resident sees it")
    def preview(self, entry: BankEntry) -> str:
        saved = BankEntry.objects.filter(pk=entry.pk).first()
        if saved is None:
            return "Save to see a preview."
        shown = saved.as_entry()
        return render_to_string("admin/bank_preview.html", {"pacing": pace(bank.preview(shown), shown.intent)})

    def save_model(self, request: HttpRequest, obj: BankEntry, form: Any, change: bool) -> None:
        save_entry(entry=obj)
        saved = BankEntry.objects.filter(pk=obj.pk)
        if "_approve" not in request.POST:
            self._say_if_unused(request, saved)
        elif set(form.changed_by_colleague) - {"tags"}:
            self.message_user(request, UNREAD_CHANGE, messages.WARNING)
        else:
            self.approve(request, saved)

    @admin.action(description="Approve in my name", permissions=["change"])
    def approve(self, request: HttpRequest, entries: QuerySet[BankEntry]) -> None:
        reworded = [
            entry.pk
            for entry in entries
            if request.POST.get(f"{LISTED}{entry.pk}") not in (None, fingerprint(entry.text))
        ]
        if reworded:
            warning = f"{len(reworded)} not approved, because someone else changed the wording after you read it."
            self.message_user(request, warning, messages.WARNING)
        entries = _pinned(entries.exclude(pk__in=reworded))
        self._report(request, approve_entries(entries=entries, actor=actor(request)), "approved")
        self._say_if_unused(request, entries)

    @admin.action(description="Withdraw: Clara stops using these", permissions=["change"])
    def withdraw(self, request: HttpRequest, entries: QuerySet[BankEntry]) -> None:
        self._report(request, set_withdrawn(entries=entries, withdrawn=True), "withdrawn")

    @admin.action(description="Put back in use", permissions=["change"])
    def restore(self, request: HttpRequest, entries: QuerySet[BankEntry]) -> None:
        entries = _pinned(entries)
        self._report(request, set_withdrawn(entries=entries, withdrawn=False), "no longer withdrawn")
        self._say_if_unused(request, entries)

    def _report(self, request: HttpRequest, count: int, outcome: str) -> None:
        audit.changed(actor(request), f"bank entries: {count} {outcome} (admin)")
        self.message_user(request, f"{count} {outcome}.")

    def _say_if_unused(self, request: HttpRequest, entries: QuerySet[BankEntry]) -> None:
        unused = entries.exclude(_in_use())
        if count := unused.filter(withdrawn=True).count():
            self.message_user(
                request, f"{count} still withdrawn, until you choose “Put back in use”.", messages.WARNING
            )
        if count := unused.filter(withdrawn=False).count():
            self.message_user(request, f"{count} not in use until approved.", messages.WARNING)
