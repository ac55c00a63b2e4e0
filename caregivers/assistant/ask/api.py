"""/api/v1/ask/"""

from typing import cast

from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from caregivers.assistant.ask.actions import ask
from caregivers.assistant.library.core.answering import LONGEST_QUESTION, BadQuestion
from caregivers.models import User
from caregivers.portal.api import BoundedJSONParser, RecordIdField


class AskSerializer(serializers.Serializer):
    question = serializers.CharField(max_length=LONGEST_QUESTION)
    resident = RecordIdField(required=False, allow_null=True)


class CitationSerializer(serializers.Serializer):
    document = serializers.CharField(help_text="A file name, or `turn:ID`, `note:ID`, `alert:ID` or `query:NAME`")
    quote = serializers.CharField()
    title = serializers.CharField()
    date = serializers.CharField(allow_blank=True)
    heading = serializers.CharField(allow_blank=True)
    page = serializers.IntegerField(allow_null=True)
    url = serializers.CharField(allow_null=True, help_text="Its page in the portal")


class GroundednessSerializer(serializers.Serializer):
    score = serializers.FloatField()
    coverage = serializers.FloatField()
    relevance = serializers.FloatField()
    accuracy = serializers.FloatField()
    verification = serializers.FloatField()


class CitedAnswerSerializer(serializers.Serializer):
    question = serializers.CharField()
    query_intent = serializers.ChoiceField(["clinical", "personal_health", "conversational", "unknown"])
    intent_confidence = serializers.FloatField()
    indicators = serializers.ListField(child=serializers.CharField())
    answered = serializers.BooleanField(help_text="True only for a cited answer")
    answer = serializers.CharField()
    emergency = serializers.BooleanField(help_text="If true, `answer` opens with the home's emergency instruction")
    reason = serializers.CharField(allow_null=True, help_text="Why there is no answer")
    resident = serializers.CharField(allow_null=True, help_text="The record id, if their records were searched")
    citations = CitationSerializer(many=True)
    groundedness = GroundednessSerializer()
    confidence = serializers.ChoiceField(["high", "medium", "low"])
    suggestions = serializers.ListField(child=serializers.CharField())


class AskView(APIView):
    parser_classes = [BoundedJSONParser, FormParser, MultiPartParser]

    @extend_schema(request=AskSerializer, responses=CitedAnswerSerializer)
    def post(self, request: Request) -> Response:
        """A cited answer from the library or a resident's records. A refusal is also a 200."""
        asked = AskSerializer(data=request.data, context={"request": request})
        asked.is_valid(raise_exception=True)
        try:
            return Response(ask(reader=cast(User, request.user), **asked.validated_data).as_json())
        except BadQuestion as fault:
            raise exceptions.ValidationError({"question": [str(fault)]}) from fault
