"""The base of every resource: rows come from a scoped query, narrowed by `?resident=`."""

from typing import Any, cast

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from caregivers.models import User
from companion.core.text import storable


class ScopedViewSet(ReadOnlyModelViewSet):
    record_id_field = "resident__record_id"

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
        return super().list(request, *args, **kwargs)
