"""Residents and what staff know of them."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from caregivers import access
from caregivers.admin.base import KeptAdmin, actor
from companion import events
from companion.models import AvoidedTopic, ComfortTopic, KeyPerson, Note, Resident, Unit


class KeyPeople(admin.TabularInline):
    model = KeyPerson
    extra = 1


class ComfortTopics(admin.TabularInline):
    model = ComfortTopic
    extra = 1


class AvoidedTopics(admin.TabularInline):
    model = AvoidedTopic
    extra = 1


@admin.register(Resident)
class ResidentAdmin(KeptAdmin):
    list_display = ["__str__", "record_id", "unit", "room", "paused"]
    list_filter = ["unit", "paused"]
    list_select_related = ["unit"]
    search_fields = ["first_name", "last_name", "preferred_name", "record_id", "room"]
    inlines = [KeyPeople, ComfortTopics, AvoidedTopics]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Resident]:
        return access.residents_for(actor(request))

    def save_model(self, request: HttpRequest, obj: Resident, form: Any, change: bool) -> None:
        obj.save()
        events.nudge(events.resident_group(obj.pk))


@admin.register(Note)
class NoteAdmin(KeptAdmin):
    list_display = ["written_at", "resident", "text", "for_clara", "author"]
    list_filter = ["for_clara", "resident__unit"]
    list_select_related = ["resident", "author"]
    search_fields = ["text", "resident__first_name", "resident__last_name"]
    fields = ["resident", "text", "for_clara"]
    autocomplete_fields = ["resident"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Note, form: Any, change: bool) -> None:
        obj.author = actor(request)
        obj.save()


@admin.register(ComfortTopic)
class ComfortTopicAdmin(admin.ModelAdmin):
    list_display = ["topic", "resident", "fit_for_group"]
    list_filter = ["fit_for_group"]
    list_select_related = ["resident"]
    search_fields = ["topic", "resident__first_name", "resident__last_name"]
    autocomplete_fields = ["resident"]


admin.site.register(Unit)
