"""/api/v1/circles/"""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from caregivers import access
from caregivers.actions import audit
from caregivers.api.scope import RecordIdField, ScopedViewSet
from moderator.actions import circles
from moderator.core.state import MAX_COMPANIONS, MAX_RESIDENTS
from moderator.models import Circle, Member, Theme


class MemberSerializer(serializers.ModelSerializer):
    resident = serializers.CharField(source="resident.record_id")
    name = serializers.CharField(source="resident.name")
    state = serializers.CharField()

    class Meta:
        model = Member
        fields = ["resident", "name", "state"]


class CircleSerializer(serializers.ModelSerializer):
    theme = serializers.CharField(source="theme.key")
    state = serializers.CharField(help_text=", ".join(Circle.State.values))
    members = MemberSerializer(many=True)
    companions = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Circle
        fields = ["id", "theme", "state", "members", "companions", "shared_screen", "minutes", "planned_at", "ended_at"]


class PlanSerializer(serializers.Serializer):
    theme = serializers.SlugRelatedField(slug_field="key", queryset=Theme.objects.filter(in_use=True))
    residents = serializers.ListField(child=RecordIdField(), max_length=MAX_RESIDENTS)
    companions = serializers.IntegerField(min_value=0, max_value=MAX_COMPANIONS, default=1)
    shared_screen = serializers.BooleanField(default=False)
    minutes = serializers.IntegerField(min_value=5, max_value=60, default=20)

    def validate_residents(self, residents: list[Any]) -> list[Any]:
        return list(dict.fromkeys(residents))


class CircleViewSet(ScopedViewSet):
    serializer_class = CircleSerializer
    record_id_field = "members__resident__record_id"

    def visible(self) -> QuerySet[Circle]:
        return access.circles_for(self.user).select_related("theme").prefetch_related("members__resident")

    @extend_schema(request=PlanSerializer)
    def create(self, request: Request) -> Response:
        plan = PlanSerializer(data=request.data, context=self.get_serializer_context())
        plan.is_valid(raise_exception=True)
        circle = circles.plan_circle(actor=self.user, **plan.validated_data)
        audit.changed(self.user, f"circle {circle.pk}: planned (API)")
        return Response(self.get_serializer(circle).data, status.HTTP_201_CREATED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def start(self, request: Request, pk: str) -> Response:
        """Clara then conducts it. Leave it unstarted to conduct it through /api/ai-moderator/."""
        return self._step(circles.start_circle)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def pause(self, request: Request, pk: str) -> Response:
        return self._step(circles.pause_circle)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def end(self, request: Request, pk: str) -> Response:
        return self._step(circles.end_circle)

    def _step(self, step: Callable[..., None]) -> Response:
        step(circle=self.get_object())
        audit.changed(self.user, f"circle {self.kwargs['pk']}: {self.action} (API)")
        return Response(self.get_serializer(self.get_object()).data)
