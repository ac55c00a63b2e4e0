"""The base of every API resource: rows from a scoped query, and JSON of a bounded size."""

from collections.abc import Mapping
from io import BytesIO
from typing import IO, Any, cast

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import exceptions, serializers
from rest_framework.exceptions import APIException, ParseError
from rest_framework.parsers import FormParser, JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from caregivers import access, audit
from caregivers.models import AuditEntry, User
from companion.core.text.plain import storable
from companion.models import Resident


class TooLarge(APIException):
    status_code = 413


class BoundedJSONParser(JSONParser):
    most_bytes = 64 * 1024

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(self.most_bytes + 1)
        if len(body) > self.most_bytes:
            raise TooLarge(f"A request body must be {self.most_bytes // 1024:,} KB or smaller.")
        try:
            return super().parse(BytesIO(body), media_type, parser_context)
        except RecursionError as error:
            raise ParseError("The JSON is nested too deeply.") from error


class Conflict(exceptions.APIException):
    status_code = 409


@extend_schema_field(OpenApiTypes.STR)
class RecordIdField(serializers.SlugRelatedField):
    """A resident whom the caller may see. Any other reads as unknown."""

    default_error_messages = {"does_not_exist": "None of your residents has this record id."}

    def __init__(self, **options: Any) -> None:
        super().__init__(slug_field="record_id", help_text="A resident's record id", **options)

    def get_queryset(self) -> QuerySet[Resident]:
        return access.residents_for(self.context["request"].user)

    def to_internal_value(self, data: Any) -> Resident:
        return super().to_internal_value(storable(str(data)))


class ScopedViewSet(ReadOnlyModelViewSet):
    record_id_field = "resident__record_id"
    parser_classes = [BoundedJSONParser, FormParser, MultiPartParser]

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def visible(self) -> QuerySet[Any]:
        raise NotImplementedError

    def get_queryset(self) -> QuerySet[Any]:
        if getattr(self, "swagger_fake_view", False):
            return cast(Any, self.serializer_class).Meta.model.objects.none()
        record_id = self.request.query_params.get("resident")
        return self.visible().filter(**{self.record_id_field: storable(record_id)}) if record_id else self.visible()

    @extend_schema(parameters=[OpenApiParameter("resident", str, description="A resident's record id")])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        response = super().list(request, *args, **kwargs)
        record_id = storable(request.query_params.get("resident", ""))
        self._audit_read("list", access.residents_for(self.user).filter(record_id=record_id).first())
        return response

    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        row = self.get_object()
        self._audit_read("record", row if isinstance(row, Resident) else getattr(row, "resident", None))
        return Response(self.get_serializer(row).data)

    def handle_exception(self, exc: Exception) -> Response:
        # Actions refuse in Django's terms, which forms and the API then share.
        if isinstance(exc, ValidationError):
            exc = exceptions.ValidationError(serializers.as_serializer_error(exc))
        return super().handle_exception(exc)

    def _audit_read(self, extent: str, resident: Resident | None) -> None:
        what = f"{str(self.basename).replace('-', ' ')} {extent} (API)"
        audit.record(actor=self.user, kind=AuditEntry.Kind.READ, what=what, resident=resident)
