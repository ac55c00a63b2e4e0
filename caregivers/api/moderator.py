"""/api/ai-moderator/: the moderator's next line for a circle that another program conducts."""

from typing import Any, cast

from asgiref.sync import async_to_sync
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from caregivers import access
from caregivers.actions import audit
from caregivers.api.parsing import BoundedJSONParser
from caregivers.models import User
from companion.sockets.frames import FRAME_BYTES
from moderator.core import moves
from moderator.core.vocabulary import Role
from moderator.relaying import Relayed, next_line

ROLES = {"participant": Role.RESIDENT, "agent": Role.COMPANION, "moderator": Role.MODERATOR}
HISTORY_TURNS = 1000
VOICE = "moderator"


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

    def speak(self, given: dict[str, Any], wish: moves.Request) -> Response:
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
        return self.speak(given, moves.Request(rebalance=bool(given["needsRebalancing"]), close=closing))


class ClosingView(ModeratorView):
    @extend_schema(request=ClosingSerializer, responses=_ANSWER)
    def post(self, request: Request) -> Response:
        return self.speak(_valid(ClosingSerializer(data=request.data)), moves.Request(close=True))


def _valid(serializer: serializers.Serializer) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data
