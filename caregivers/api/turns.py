"""/api/v1/turns/"""

from django.db.models import QuerySet
from rest_framework import serializers

from caregivers import access
from caregivers.api.scope import ScopedViewSet
from companion.models import Turn


class TurnSerializer(serializers.ModelSerializer):
    resident = serializers.CharField(source="resident.record_id", allow_null=True)

    class Meta:
        model = Turn
        fields = [
            *("id", "resident", "conversation", "speaker", "text", "at", "reply_to"),
            *("emotion", "tier", "category", "intent", "subtype", "source", "trace"),
        ]


class TurnViewSet(ScopedViewSet):
    """Newest first. Safeguarding disclosures are left out for all but the safeguarding leads."""

    serializer_class = TurnSerializer

    def visible(self) -> QuerySet[Turn]:
        return access.turns_for(self.user).select_related("resident").order_by("-at", "-pk")
