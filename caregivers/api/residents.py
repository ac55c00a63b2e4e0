"""/api/v1/residents/"""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.mixins import CreateModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from caregivers import access
from caregivers.actions import residents
from caregivers.api.scope import ScopedViewSet
from companion.core.text import storable
from companion.models import KeyPerson, Resident, Unit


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
            *("id", *residents.SENIOR_FIELDS, *residents.CARE_FIELDS, "paused", "presence", "chat_on"),
            *("consent", "outside_model_consent", "consent_recorded_at", "key_people", "avoided_topics"),
        ]


class ConsentSerializer(serializers.Serializer):
    decision = serializers.ChoiceField([consent.value for consent in residents.RECORDABLE_CONSENTS], source="consent")
    outside_model_consent = serializers.BooleanField(default=False)
    note = serializers.CharField(max_length=500, default="", allow_blank=True)


class ResidentViewSet(CreateModelMixin, ScopedViewSet):
    """Everyone that you may see, including those who have left. Senior staff admit; chat is off until consent."""

    serializer_class = ResidentSerializer
    record_id_field = "record_id"

    def visible(self) -> QuerySet[Resident]:
        return access.residents_for(self.user).select_related("unit").prefetch_related("key_people", "avoided_topics")

    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        self._require_senior("admit a resident")
        return super().create(request, *args, **kwargs)

    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        serializer.instance = residents.admit(details=serializer.validated_data, actor=self.user)

    def partial_update(self, request: Request, pk: str) -> Response:
        """Changes the profile, or pauses chat. Names, record id, date of birth and unit are for senior staff."""
        resident = self.get_object()
        serializer = self.get_serializer(resident, data=request.data, partial=True)
        serializer.is_valid(raise_exception=True)
        changes = {name: new for name, new in serializer.validated_data.items() if new != getattr(resident, name)}
        if reserved := [name for name in changes if name in residents.SENIOR_FIELDS]:
            self._require_senior(f"change {', '.join(reserved)}")
        with transaction.atomic():
            if "paused" in changes:
                residents.set_paused(resident=resident, paused=changes.pop("paused"), actor=self.user)
            residents.change_profile(resident=resident, changes=changes, actor=self.user)
        return Response(serializer.data)

    @extend_schema(request=ConsentSerializer)
    @action(detail=True, methods=["post"])
    def consent(self, request: Request, pk: str) -> Response:
        """Records consent, a best-interests decision or a refusal. For senior staff."""
        resident = self.get_object()
        self._require_senior("record consent")
        decision = ConsentSerializer(data=request.data)
        decision.is_valid(raise_exception=True)
        residents.record_consent(resident=resident, actor=self.user, **decision.validated_data)
        return Response(self.get_serializer(resident).data)

    def _require_senior(self, deed: str) -> None:
        if not self.user.is_senior:
            raise PermissionDenied(f"Only a nurse, safeguarding lead or manager can {deed}.")
