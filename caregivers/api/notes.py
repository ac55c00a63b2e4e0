"""/api/v1/notes/"""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.mixins import CreateModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from caregivers import access
from caregivers.actions.residents import keep_note
from caregivers.api.scope import Conflict, RecordIdField, ScopedViewSet
from companion.actions.notes import AlreadyAmended
from companion.models import Note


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
