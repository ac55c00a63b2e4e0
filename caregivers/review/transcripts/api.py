"""/api/v1/conversations/ and /api/v1/turns/"""

from django.db.models import Count, OuterRef, QuerySet, Subquery
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers

from caregivers import access
from caregivers.portal.api import ScopedViewSet
from caregivers.review.transcripts.queries import readable_conversations
from companion.models import Conversation, Turn


class ConversationSerializer(serializers.ModelSerializer):
    resident = serializers.CharField(source="resident.record_id", allow_null=True)
    turn_count = serializers.IntegerField(help_text="The turns that you may read.")

    class Meta:
        model = Conversation
        fields = ["id", "resident", "started_at", "turn_count"]


class ConversationViewSet(ScopedViewSet):
    """Newest first. The words are at `turns/?conversation=ID`."""

    serializer_class = ConversationSerializer

    def visible(self) -> QuerySet[Conversation]:
        turns = access.turns_for(self.user).filter(conversation=OuterRef("pk")).order_by()
        count = turns.values("conversation").annotate(count=Count("pk")).values("count")
        return readable_conversations(self.user).select_related("resident").annotate(turn_count=Subquery(count))


class TurnSerializer(serializers.ModelSerializer):
    resident = serializers.CharField(source="resident.record_id", allow_null=True)

    class Meta:
        model = Turn
        fields = [
            *("id", "resident", "conversation", "speaker", "text", "at", "reply_to"),
            *("emotion", "tier", "category", "intent", "subtype", "source", "trace"),
        ]


class TurnFilter(serializers.Serializer):
    conversation = serializers.IntegerField(required=False, help_text="A conversation's id")
    since = serializers.DateTimeField(required=False, help_text="Only turns at or after this time")


@extend_schema_view(list=extend_schema(parameters=[TurnFilter]))
class TurnViewSet(ScopedViewSet):
    """Newest first. Safeguarding disclosures are left out for all but the safeguarding leads."""

    serializer_class = TurnSerializer

    def visible(self) -> QuerySet[Turn]:
        asked = TurnFilter(data=self.request.query_params)
        asked.is_valid(raise_exception=True)
        lookups = {"conversation": "conversation__pk", "since": "at__gte"}
        turns = access.turns_for(self.user).filter(**{lookups[name]: to for name, to in asked.validated_data.items()})
        return turns.select_related("resident").order_by("-at", "-pk")
