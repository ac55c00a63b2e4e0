"""/api/v1/reports/"""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from caregivers.assistant.models.reports import Report
from caregivers.assistant.reports import actions
from caregivers.assistant.reports.core import artifacts, composition
from caregivers.assistant.reports.core.charter import MOST_CHARACTERS, MOST_DAYS, BadRequest
from caregivers.assistant.reports.forms import LONGEST_SENTENCE
from caregivers.assistant.reports.queries import reports_for
from caregivers.models import AuditEntry
from caregivers.portal.api import Conflict, RecordIdField, ScopedViewSet


class ReportSerializer(serializers.ModelSerializer):
    author = serializers.CharField(allow_null=True)
    signed_by = serializers.CharField(allow_null=True)
    state = serializers.CharField(help_text=", ".join(f"`{state}`" for state in Report.State.values))

    class Meta:
        model = Report
        fields = [
            "id",
            "title",
            "kind",
            "state",
            "failure",
            "version",
            "author",
            "created_at",
            "signed_by",
            "signed_at",
        ]


class ReportRequestSerializer(serializers.Serializer):
    request = serializers.CharField(max_length=MOST_CHARACTERS, help_text="Such as “handover for Garden”")
    resident = RecordIdField(required=False, allow_null=True)
    days = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=MOST_DAYS)


class ReportVersionSerializer(serializers.Serializer):
    version = serializers.IntegerField(min_value=0, max_value=2**30, help_text="The version that you read")


class ReportEditSerializer(ReportVersionSerializer):
    claims = serializers.DictField(
        child=serializers.CharField(allow_blank=True, max_length=LONGEST_SENTENCE),
        default=dict,
        help_text="New text by a claim's `key`. An empty text removes the claim.",
    )
    addition = serializers.CharField(default="", allow_blank=True, max_length=LONGEST_SENTENCE)


class ReportViewSet(ScopedViewSet):
    """Ask for a report, then fetch it until its `state` is no longer `writing`."""

    serializer_class = ReportSerializer
    record_id_field = "residents__record_id"

    def visible(self) -> QuerySet[Report]:
        reports = reports_for(self.user).select_related("author", "signed_by")
        return reports.defer("work") if self.action == "list" else reports

    @extend_schema(request=ReportRequestSerializer, responses={202: OpenApiTypes.OBJECT})
    def create(self, request: Request) -> Response:
        given = self._valid(ReportRequestSerializer)
        resident = given["resident"].pk if given.get("resident") else None
        asked = artifacts.Request(given["request"], resident=resident, days=given.get("days"))
        return self._whole(actions.request_report(request=asked, author=self.user), status.HTTP_202_ACCEPTED)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """The list's fields, with `progress`, `outcome`, `questions`, `plan`, `sections`, `gaps` and `queries`."""
        return self._whole(self.get_object())

    @extend_schema(request=ReportEditSerializer, responses=OpenApiTypes.OBJECT)
    def partial_update(self, request: Request, pk: int) -> Response:
        """An edited claim loses its citations. Answers 409 if this is no draft, or has changed since `version`."""
        report, given = self.get_object(), self._valid(ReportEditSerializer)
        actions.edit(report=report, actor=self.user, texts=given.pop("claims"), **given)
        return self._whole(self.get_object())

    @extend_schema(request=ReportVersionSerializer, responses=OpenApiTypes.OBJECT)
    def sign(self, request: Request, pk: int) -> Response:
        """Signs a draft in the caller's name, after which it is fixed."""
        actions.sign(report=self.get_object(), actor=self.user, **self._valid(ReportVersionSerializer))
        return self._whole(self.get_object())

    @extend_schema(request=None, responses=OpenApiTypes.OBJECT)
    def cancel(self, request: Request, pk: int) -> Response:
        """Stops the writing, or discards a draft."""
        actions.cancel(report=self.get_object(), actor=self.user)
        return self._whole(self.get_object())

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, BadRequest):
            exc = exceptions.ValidationError({"request": [str(exc)]})
        return super().handle_exception(Conflict(str(exc)) if isinstance(exc, actions.ReportRefusal) else exc)

    def _valid(self, shape: type[serializers.Serializer]) -> dict[str, Any]:
        given = shape(data=self.request.data, context={"request": self.request})
        given.is_valid(raise_exception=True)
        return dict(given.validated_data)

    def _whole(self, report: Report, code: int = status.HTTP_200_OK) -> Response:
        work = artifacts.load(report.work)
        content, (percent, doing) = composition.as_json(work), composition.progress(work)
        if content["outcome"]:
            actions.note_in_audit(report, self.user, AuditEntry.Kind.READ, "report (API)")
        progress = {"percent": percent, "doing": doing}
        return Response({**ReportSerializer(report).data, **content, "progress": progress}, code)
