"""/api/v1/comfort-topics/"""

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.mixins import CreateModelMixin, DestroyModelMixin, UpdateModelMixin

from caregivers import access
from caregivers.actions.particulars import remove_particular, save_particular
from caregivers.api.scope import RecordIdField, ScopedViewSet
from companion.models import ComfortTopic, Resident


class ComfortTopicSerializer(serializers.ModelSerializer):
    resident = RecordIdField()

    class Meta:
        model = ComfortTopic
        fields = ["id", "resident", "topic", "fit_for_group"]

    def validate_resident(self, resident: Resident) -> Resident:
        if isinstance(self.instance, ComfortTopic) and self.instance.resident != resident:
            raise serializers.ValidationError("A topic cannot move to another resident.")
        return resident


class ComfortTopicViewSet(CreateModelMixin, UpdateModelMixin, DestroyModelMixin, ScopedViewSet):
    """What a resident likes to talk about. A topic is private unless it is marked fit for a group."""

    serializer_class = ComfortTopicSerializer

    def visible(self) -> QuerySet[ComfortTopic]:
        return ComfortTopic.objects.filter(resident__in=access.residents_for(self.user)).select_related("resident")

    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        self.perform_update(serializer)

    def perform_update(self, serializer: serializers.BaseSerializer) -> None:
        topic = serializer.instance = serializer.instance or ComfortTopic()
        for name, value in serializer.validated_data.items():
            setattr(topic, name, value)
        save_particular(particular=topic, actor=self.user, changed=list(serializer.validated_data))

    def perform_destroy(self, instance: ComfortTopic) -> None:
        remove_particular(particular=instance, actor=self.user)
