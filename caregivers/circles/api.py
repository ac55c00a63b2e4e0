"""/api/v1/circles/, and /api/ai-moderator/ for a circle that another program conducts."""

from collections.abc import Callable
from typing import Any, cast

from asgiref.sync import async_to_sync
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from caregivers import access, audit
from caregivers.models import User
from caregivers.portal.api import BoundedJSONParser, RecordIdField, ScopedViewSet
from companion.runtime.frames import FRAME_BYTES
from moderator import actions as circle_actions
from moderator.core import moves
from moderator.core.state import MAX_COMPANIONS, MAX_RESIDENTS
from moderator.core.vocabulary import Role
from moderator.models import Circle, Member, Theme
from moderator.relaying import Relayed, next_line

ROLES = {"participant": Role.RESIDENT, "agent": Role.COMPANION, "moderator": Role.MODERATOR}
HISTORY_TURNS = 1000
VOICE = "moderator"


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
        circle = circle_actions.plan_circle(actor=self.user, **plan.validated_data)
        audit.changed(self.user, f"circle {circle.pk}: planned (API)")
        return Response(self.get_serializer(circle).data, status.HTTP_201_CREATED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def start(self, request: Request, pk: str) -> Response:
        """Clara then conducts it. Leave it unstarted to conduct it through /api/ai-moderator/."""
        return self._step(circle_actions.start_circle)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def pause(self, request: Request, pk: str) -> Response:
        return self._step(circle_actions.pause_circle)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def end(self, request: Request, pk: str) -> Response:
        return self._step(circle_actions.end_circle)

    def _step(self, step: Callable[..., None]) -> Response:
        step(circle=self.get_object())
        audit.changed(self.user, f"circle {self.kwargs['pk']}: {self.action} (API)")
        return Response(self.get_serializer(self.get_object()).data)


class HistoryParser(BoundedJSONParser):
    most_bytes = 1024 * 1024


class RelayedTurnSerializer(serializers.Serializer):
    speakerType = serializers.ChoiceField(list(ROLES))
    speakerName = serializers.CharField(max_length=80)
    content = serializers.CharField(max_length=FRAME_BYTES, allow_blank=True)
    sequenceNumber = serializers.IntegerField()


class ClosingSerializer(serializers.Serializer):
    sessionId = serializers.CharField(max_length=200, help_text="A circle's id")
    conversationHistory = serializers.ListField(child=RelayedTurnSerializer(), max_length=HISTORY_TURNS)


class NextLineSerializer(ClosingSerializer):
    currentPhase = serializers.CharField(max_length=40)
    needsRebalancing = serializers.BooleanField(default=False, allow_null=True)
    targetQuieterAgent = serializers.CharField(max_length=80, default="", allow_blank=True, allow_null=True)


class ModeratorLineSerializer(serializers.Serializer):
    content = serializers.CharField()
    voiceId = serializers.CharField()
    engagementLevel = serializers.CharField()
    memoryHooksCount = serializers.IntegerField()
    strategy = serializers.CharField()


_ANSWER = inline_serializer("ModeratorAnswer", {"data": ModeratorLineSerializer()})


class ModeratorView(APIView):
    parser_classes = [HistoryParser]

    def speak(self, given: dict[str, Any], wish: moves.FacilitatorRequest) -> Response:
        user, session = cast(User, self.request.user), given["sessionId"]
        circles = access.circles_for(user).select_related("theme", "conversation")
        circle = circles.filter(pk=int(session)).first() if session.isdecimal() else None
        if circle is None:
            raise NotFound("None of your circles has this sessionId.")
        history = [
            Relayed(ROLES[turn["speakerType"]], turn["speakerName"], turn["content"], turn["sequenceNumber"])
            for turn in given["conversationHistory"]
        ]
        text, move, hooks = async_to_sync(next_line)(circle, history, wish, given.get("targetQuieterAgent") or "")
        audit.changed(user, f"circle {circle.pk}: moderated (API)")
        line = {
            "content": text,
            "voiceId": VOICE,
            "engagementLevel": move.reasoning.engagement_level,
            "memoryHooksCount": hooks,
            "strategy": move.strategy,
        }
        return Response({"data": line})


class GenerateResponseView(ModeratorView):
    @extend_schema(request=NextLineSerializer, responses=_ANSWER)
    def post(self, request: Request) -> Response:
        given = _valid(NextLineSerializer(data=request.data))
        closing = given["currentPhase"].casefold() == "closing"
        return self.speak(given, moves.FacilitatorRequest(rebalance=bool(given["needsRebalancing"]), close=closing))


class ClosingView(ModeratorView):
    @extend_schema(request=ClosingSerializer, responses=_ANSWER)
    def post(self, request: Request) -> Response:
        return self.speak(_valid(ClosingSerializer(data=request.data)), moves.FacilitatorRequest(close=True))


def _valid(serializer: serializers.Serializer) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data
