"""/api/v1/alerts/"""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from caregivers import access
from caregivers.alerts import actions
from caregivers.alerts.queries import shown_category, timeline_of
from caregivers.portal.api import Conflict, ScopedViewSet
from companion.alerts.actions import AlertRefusal
from companion.models import Alert, AlertEvent
from companion.models.fields import alert_categories


class AlertEventSerializer(serializers.ModelSerializer):
    actor = serializers.CharField(allow_null=True, read_only=True)

    class Meta:
        model = AlertEvent
        fields = ["id", "kind", "at", "actor", "undone"]


class AlertSerializer(serializers.ModelSerializer):
    resident = serializers.CharField(source="resident.record_id", allow_null=True)
    room = serializers.CharField(source="resident.room", allow_null=True)
    place = serializers.CharField(source="where", help_text="Where to go: their room, or the place of their circle")
    category = serializers.SerializerMethodField()
    outcome = serializers.SerializerMethodField()
    responder = serializers.CharField(allow_null=True)
    events = serializers.SerializerMethodField()

    class Meta:
        model = Alert
        fields = [
            *("id", "resident", "room", "place", "caller", "tier", "category", "state"),
            *("raised_at", "responder", "resolved_at", "outcome", "events"),
        ]

    def get_category(self, alert: Alert) -> str:
        return shown_category(alert, self.context["lead"])

    def get_outcome(self, alert: Alert) -> str:
        return "" if alert.is_safeguarding and not self.context["lead"] else alert.outcome

    @extend_schema_field(AlertEventSerializer(many=True))
    def get_events(self, alert: Alert) -> Any:
        return AlertEventSerializer(timeline_of([alert], self.context["lead"]), many=True).data


class AnswerSerializer(serializers.Serializer):
    seen = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=actions.LARGEST_ID,
        help_text="The highest event id that you have read among this person's open alerts. Later calls stay open.",
    )


class ResolutionSerializer(AnswerSerializer):
    outcome = serializers.ChoiceField(Alert.Outcome.choices)
    note = serializers.CharField(max_length=2000, default="", allow_blank=True)


class CorrectionSerializer(serializers.Serializer):
    category = serializers.ChoiceField(alert_categories())


class AlertViewSet(ScopedViewSet):
    serializer_class = AlertSerializer

    def visible(self) -> QuerySet[Alert]:
        alerts = access.alerts_for(self.user)
        return alerts.select_related("resident__unit", "responder").prefetch_related("events__actor")

    def get_serializer_context(self) -> dict[str, Any]:
        lead = not getattr(self, "swagger_fake_view", False) and access.handles_safeguarding(self.user)
        return {**super().get_serializer_context(), "lead": lead}

    @extend_schema(request=AnswerSerializer)
    @action(detail=True, methods=["post"])
    def acknowledge(self, request: Request, pk: str) -> Response:
        """On my way, for all of this person's open alerts. The resident is told who is coming."""
        return self._step(actions.acknowledge, self.get_object(), AnswerSerializer)

    @extend_schema(request=AnswerSerializer)
    @action(detail=True, methods=["post"])
    def attend(self, request: Request, pk: str) -> Response:
        """I am with them, for all of this person's open alerts."""
        return self._step(actions.attend, self.get_object(), AnswerSerializer)

    @extend_schema(request=ResolutionSerializer)
    @action(detail=True, methods=["post"])
    def resolve(self, request: Request, pk: str) -> Response:
        """Closes this person's open alerts with an outcome. It is refused if they have called again meanwhile."""
        return self._step(actions.resolve, self.get_object(), ResolutionSerializer)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, pk: str) -> Response:
        """Takes back your latest step, within five minutes."""
        alert = get_object_or_404(access.alerts_to_undo_for(self.user), pk=pk)
        return self._step(actions.undo, alert, serializers.Serializer)

    @extend_schema(request=CorrectionSerializer)
    @action(detail=True, methods=["post"])
    def correct(self, request: Request, pk: str) -> Response:
        """Changes the category. If the person has an open alert of that category, this one is merged into it."""
        return self._step(actions.correct, self.get_object(), CorrectionSerializer)

    def _step(self, step: Callable[..., Alert], alert: Alert, body: type[serializers.Serializer]) -> Response:
        details = body(data=self.request.data)
        details.is_valid(raise_exception=True)
        try:
            stepped = step(user=self.user, alert=alert, via=" (API)", **details.validated_data)
        except AlertRefusal as refusal:
            raise Conflict(str(refusal)) from refusal
        return Response(self.get_serializer(stepped).data)
