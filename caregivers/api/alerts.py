"""/api/v1/alerts/"""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from caregivers import access
from caregivers.actions import audit
from caregivers.api.scope import Conflict, ScopedViewSet
from caregivers.queries.board import shown_category
from companion.actions import alerts
from companion.models import Alert, AlertEvent


class AlertEventSerializer(serializers.ModelSerializer):
    actor = serializers.CharField(allow_null=True, read_only=True)

    class Meta:
        model = AlertEvent
        fields = ["kind", "at", "actor"]


class AlertSerializer(serializers.ModelSerializer):
    resident = serializers.CharField(source="resident.record_id")
    room = serializers.CharField(source="resident.room")
    category = serializers.SerializerMethodField()
    outcome = serializers.SerializerMethodField()
    responder = serializers.CharField(allow_null=True)
    events = AlertEventSerializer(many=True)

    class Meta:
        model = Alert
        fields = [
            *("id", "resident", "room", "tier", "category", "state"),
            *("raised_at", "responder", "resolved_at", "outcome", "events"),
        ]

    def get_category(self, alert: Alert) -> str:
        return shown_category(alert, self.context["lead"])

    def get_outcome(self, alert: Alert) -> str:
        return "" if alert.is_safeguarding and not self.context["lead"] else alert.outcome


class ResolutionSerializer(serializers.Serializer):
    outcome = serializers.ChoiceField(Alert.Outcome.choices)
    note = serializers.CharField(max_length=2000, default="", allow_blank=True)


class AlertViewSet(ScopedViewSet):
    serializer_class = AlertSerializer

    def visible(self) -> QuerySet[Alert]:
        return access.alerts_for(self.user).select_related("resident", "responder").prefetch_related("events__actor")

    def get_serializer_context(self) -> dict[str, Any]:
        lead = not getattr(self, "swagger_fake_view", False) and access.handles_safeguarding(self.user)
        return {**super().get_serializer_context(), "lead": lead}

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def acknowledge(self, request: Request, pk: str) -> Response:
        """On my way. The resident is told who is coming."""
        return self._step(alerts.acknowledge, self.get_object())

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def attend(self, request: Request, pk: str) -> Response:
        """I am with them."""
        return self._step(alerts.attend, self.get_object())

    @extend_schema(request=ResolutionSerializer)
    @action(detail=True, methods=["post"])
    def resolve(self, request: Request, pk: str) -> Response:
        """Closes the alert with an outcome."""
        alert = self.get_object()
        if not access.may_resolve(self.user, alert):
            raise PermissionDenied("You cannot resolve this alert.")
        resolution = ResolutionSerializer(data=request.data)
        resolution.is_valid(raise_exception=True)
        return self._step(alerts.resolve, alert, **resolution.validated_data)

    def _step(self, step: Callable[..., Alert], alert: Alert, **details: str) -> Response:
        try:
            stepped = step(alert=alert, actor=self.user, **details)
        except alerts.AlertRefusal as refusal:
            raise Conflict(str(refusal)) from refusal
        audit.changed(self.user, f"alert {stepped.state} (API)", alert.resident)
        return Response(self.get_serializer(stepped).data)
