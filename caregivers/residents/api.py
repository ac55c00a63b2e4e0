"""/api/v1/residents/, /api/v1/notes/ and /api/v1/comfort-topics/"""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.mixins import CreateModelMixin, DestroyModelMixin, UpdateModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from caregivers import access
from caregivers.portal.api import Conflict, RecordIdField, ScopedViewSet
from caregivers.residents import actions
from caregivers.residents.actions import AlreadyAmended, keep_note, remove_particular, save_particular
from companion.core.text.plain import storable
from companion.models import ComfortTopic, KeyPerson, Note, Resident, Unit


class KeyPersonSerializer(serializers.ModelSerializer):
    class Meta:
        model = KeyPerson
        fields = ["name", "relation", "living"]


class UnitField(serializers.SlugRelatedField):
    def to_internal_value(self, data: Any) -> Unit:
        return super().to_internal_value(storable(str(data)))


class ResidentSerializer(serializers.ModelSerializer):
    unit = UnitField(slug_field="name", queryset=Unit.objects.all(), allow_null=True, required=False)
    chat_on = serializers.BooleanField(read_only=True)
    key_people = KeyPersonSerializer(many=True, read_only=True)
    avoided_topics: Any = serializers.StringRelatedField(many=True, read_only=True)

    class Meta:
        model = Resident
        fields = [
            *("id", *actions.SENIOR_FIELDS, *actions.CARE_FIELDS, "paused", "presence", "chat_on"),
            *("consent", "outside_model_consent", "consent_recorded_at", "key_people", "avoided_topics"),
        ]


class ConsentSerializer(serializers.Serializer):
    decision = serializers.ChoiceField([consent.value for consent in actions.RECORDABLE_CONSENTS], source="consent")
    outside_model_consent = serializers.BooleanField(default=False)
    note = serializers.CharField(max_length=500, default="", allow_blank=True)


class ResidentViewSet(ScopedViewSet):
    """Everyone that you may see, including those who have left."""

    serializer_class = ResidentSerializer
    record_id_field = "record_id"

    def visible(self) -> QuerySet[Resident]:
        return access.residents_for(self.user).select_related("unit").prefetch_related("key_people", "avoided_topics")

    def partial_update(self, request: Request, pk: str) -> Response:
        """Changes the profile, or pauses chat. Names, record id, date of birth and unit are for senior staff."""
        resident = self.get_object()
        serializer = self.get_serializer(resident, data=request.data, partial=True)
        serializer.is_valid(raise_exception=True)
        changes = {name: new for name, new in serializer.validated_data.items() if new != getattr(resident, name)}
        if reserved := [name for name in changes if name in actions.SENIOR_FIELDS]:
            self._require_senior(f"change {', '.join(reserved)}")
        with transaction.atomic():
            if "paused" in changes:
                actions.set_paused(resident=resident, paused=changes.pop("paused"), actor=self.user)
            actions.change_profile(resident=resident, changes=changes, actor=self.user)
        return Response(serializer.data)

    @extend_schema(request=ConsentSerializer)
    @action(detail=True, methods=["post"])
    def consent(self, request: Request, pk: str) -> Response:
        """Records consent, a best-interests decision or a refusal. For senior staff."""
        resident = self.get_object()
        self._require_senior("record consent")
        decision = ConsentSerializer(data=request.data)
        decision.is_valid(raise_exception=True)
        actions.record_consent(resident=resident, actor=self.user, **decision.validated_data)
        return Response(self.get_serializer(resident).data)

    def _require_senior(self, deed: str) -> None:
        if not self.user.is_senior:
            raise PermissionDenied(f"Only a nurse, safeguarding lead or manager can {deed}.")


class NoteSerializer(serializers.ModelSerializer):
    resident = RecordIdField()
    author = serializers.CharField(read_only=True, allow_null=True)
    amended_by = serializers.IntegerField(source="amendment.pk", read_only=True, allow_null=True)

    class Meta:
        model = Note
        fields = ["id", "resident", "text", "for_clara", "for_family", "author", "written_at", "amends", "amended_by"]
        read_only_fields = ["written_at", "amends"]


class AmendmentSerializer(serializers.ModelSerializer):
    class Meta:
        model = Note
        fields = ["text", "for_clara", "for_family"]


class NoteViewSet(CreateModelMixin, ScopedViewSet):
    """Every version, newest first; the current ones have no `amended_by`. A note is never changed or deleted."""

    serializer_class = NoteSerializer

    def visible(self) -> QuerySet[Note]:
        notes = Note.objects.filter(resident__in=access.residents_for(self.user))
        return notes.select_related("resident", "author", "amendment")

    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        details: dict[str, Any] = {"for_clara": False, **serializer.validated_data}
        serializer.instance = keep_note(actor=self.user, **details)

    @extend_schema(request=AmendmentSerializer, responses={201: NoteSerializer})
    @action(detail=True, methods=["post"])
    def amend(self, request: Request, pk: str) -> Response:
        """Writes a new version. Answers 409 if this one has already been amended."""
        note, amendment = self.get_object(), AmendmentSerializer(data=request.data)
        amendment.is_valid(raise_exception=True)
        details = {"for_clara": note.for_clara, "for_family": note.for_family, **amendment.validated_data}
        try:
            written = keep_note(resident=note.resident, actor=self.user, amends=note, **details)
        except AlreadyAmended as refusal:
            raise Conflict(str(refusal)) from refusal
        return Response(self.get_serializer(written).data, status.HTTP_201_CREATED)


class ComfortTopicSerializer(serializers.ModelSerializer):
    resident = RecordIdField()

    class Meta:
        model = ComfortTopic
        fields = ["id", "resident", "topic", "fit_for_group"]

    def validate_resident(self, resident: Resident) -> Resident:
        if isinstance(self.instance, ComfortTopic) and self.instance.resident != resident:
            raise serializers.ValidationError("A topic cannot move to another resident.")
        return resident


class ComfortTopicViewSet(CreateModelMixin, UpdateModelMixin, DestroyModelMixin, ScopedViewSet):
    """What a resident likes to talk about. A topic is private unless it is marked fit for a group."""

    serializer_class = ComfortTopicSerializer

    def visible(self) -> QuerySet[ComfortTopic]:
        return ComfortTopic.objects.filter(resident__in=access.residents_for(self.user)).select_related("resident")

    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        self.perform_update(serializer)

    def perform_update(self, serializer: serializers.BaseSerializer) -> None:
        topic = serializer.instance = serializer.instance or ComfortTopic()
        for name, value in serializer.validated_data.items():
            setattr(topic, name, value)
        save_particular(particular=topic, actor=self.user, changed=list(serializer.validated_data))

    def perform_destroy(self, instance: ComfortTopic) -> None:
        remove_particular(particular=instance, actor=self.user)
