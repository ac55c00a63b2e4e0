"""Residents and what staff know of them, under the portal's rules."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from caregivers import access
from caregivers.admin.base import KeptAdmin, ResidentDataAdmin, actor
from caregivers.admin.inlines import MergingInline
from caregivers.admissions.actions import admit_by_hand
from caregivers.admissions.forms import AsksAboutLikeness
from caregivers.portal.forms import EditForm
from caregivers.residents.actions import (
    CARE_FIELDS,
    SENIOR_FIELDS,
    Particular,
    change_profile,
    keep_note,
    remove_particular,
    save_particular,
    set_paused,
)
from companion.models import AvoidedTopic, ComfortTopic, KeyPerson, Note, Resident

PROFILE = [*SENIOR_FIELDS, *CARE_FIELDS]


class AddResidentForm(AsksAboutLikeness, EditForm):
    pass


class KeyPeople(MergingInline):
    model = KeyPerson


class ComfortTopics(MergingInline):
    model = ComfortTopic


class AvoidedTopics(MergingInline):
    model = AvoidedTopic


@admin.register(Resident)
class ResidentAdmin(ResidentDataAdmin, KeptAdmin):
    list_display = ["__str__", "record_id", "unit", "room", "presence", "consent", "paused"]
    list_filter = ["unit", "presence", "consent", "paused"]
    list_select_related = ["unit"]
    search_fields = ["first_name", "last_name", "preferred_name", "record_id", "room"]
    fields = [*PROFILE, "paused", "presence", "consent_recorded"]
    readonly_fields = ["presence", "consent_recorded"]
    inlines = [KeyPeople, ComfortTopics, AvoidedTopics]

    @admin.display(description="Consent")
    def consent_recorded(self, resident: Resident) -> str:
        if resident.pk is None:
            return "Chat stays off until consent is recorded in the portal."
        return format_html(
            '{}. Outside model: {}. <a class="button" href="{}">Record consent in the portal</a>',
            resident.get_consent_display(),
            "yes" if resident.outside_model_consent else "no",
            reverse("record_consent", args=[resident.pk]),
        )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Resident]:
        return access.residents_for(actor(request))

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        return super().get_form(request, obj, *args, **kwargs, form=self.form if obj else AddResidentForm)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        """The question is drawn only when an admission comes back to be corrected."""
        asks = obj is None and request.method == "POST"
        return ["despite_likeness", *self.fields] if asks else self.fields

    def save_model(self, request: HttpRequest, obj: Resident, form: Any, change: bool) -> None:
        if change:
            changes = {name: form.cleaned_data[name] for name in form.changed_data if name in PROFILE}
            change_profile(resident=obj, changes=changes, actor=actor(request))
        else:
            obj.pk = admit_by_hand(details={name: getattr(obj, name) for name in PROFILE}, actor=actor(request)).pk
        if "paused" in form.changed_data:
            set_paused(resident=obj, paused=obj.paused, actor=actor(request))

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        formset.save(commit=False)
        for particular in formset.deleted_objects:
            remove_particular(particular=particular, actor=actor(request))
        for particular, changed in formset.changed_objects:
            _save(request, particular, changed)
        for particular in formset.new_objects:
            _save(request, particular)


@admin.register(Note)
class NoteAdmin(ResidentDataAdmin, KeptAdmin):
    list_display = ["written_at", "resident", "text", "for_clara", "for_family", "author"]
    list_filter = ["for_clara", "for_family", "resident__unit"]
    list_select_related = ["resident", "author"]
    search_fields = ["text", "resident__first_name", "resident__last_name"]
    fields = ["resident", "text", "for_clara", "for_family"]
    autocomplete_fields = ["resident"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Note]:
        """Earlier versions are in the portal, where they cannot be taken for current ones."""
        return Note.objects.filter(resident__in=access.residents_for(actor(request)), amendment=None)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Note, form: Any, change: bool) -> None:
        obj.pk = keep_note(**form.cleaned_data, actor=actor(request)).pk


@admin.register(ComfortTopic)
class ComfortTopicAdmin(ResidentDataAdmin):
    list_display = ["topic", "resident", "fit_for_group"]
    list_filter = ["fit_for_group"]
    list_select_related = ["resident"]
    search_fields = ["topic", "resident__first_name", "resident__last_name"]
    autocomplete_fields = ["resident"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ComfortTopic]:
        return ComfortTopic.objects.filter(resident__in=access.residents_for(actor(request)))

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["resident"] if obj else []

    def save_model(self, request: HttpRequest, obj: ComfortTopic, form: Any, change: bool) -> None:
        _save(request, obj, form.changed_columns)

    def delete_model(self, request: HttpRequest, obj: ComfortTopic) -> None:
        remove_particular(particular=obj, actor=actor(request))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[ComfortTopic]) -> None:
        for topic in queryset:
            self.delete_model(request, topic)


def _save(request: HttpRequest, particular: Particular, changed: list[str] | None = None) -> None:
    try:
        save_particular(particular=particular, actor=actor(request), changed=changed)
    except ValidationError as refusal:
        raise ValidationError(f"“{particular}”: {' '.join(refusal.messages)}") from refusal
