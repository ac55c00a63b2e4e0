"""/api/v1/conversations/"""

from django.db.models import Count, OuterRef, QuerySet, Subquery
from rest_framework import serializers

from caregivers import access
from caregivers.api.scope import ScopedViewSet
from caregivers.queries.transcripts import readable_conversations
from companion.models import Conversation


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
