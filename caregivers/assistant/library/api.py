"""/api/v1/library/"""

from typing import Any, cast

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers, status
from rest_framework.mixins import DestroyModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from caregivers.assistant.library.actions import queue_upload, remove_document, withdraw_upload
from caregivers.assistant.library.queries import ready_documents, uploads
from caregivers.assistant.models.library import Document
from caregivers.models import User


class DocumentSerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text="`waiting`, `reading`, `indexing`, `ready` or `refused`")

    class Meta:
        model = Document
        fields = ["id", "name", "state", "done", "total", "notice", "title", "date", "source", "pages", "added_at"]


class DocumentUploadSerializer(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True)


class LibraryViewSet(DestroyModelMixin, ReadOnlyModelViewSet):
    """Care staff read the list. Managers change it, and also see uploads that are unfinished or refused."""

    serializer_class = DocumentSerializer
    parser_classes = [MultiPartParser]

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if request.method not in SAFE_METHODS and not self.user.is_manager:
            raise exceptions.PermissionDenied("Only a manager can change the library.")

    def get_queryset(self) -> QuerySet[Document]:
        is_manager = not getattr(self, "swagger_fake_view", False) and self.user.is_manager
        return (ready_documents() | uploads()).order_by("name", "pk") if is_manager else ready_documents()

    @extend_schema(request=DocumentUploadSerializer, responses={202: DocumentSerializer})
    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """Queues a file. Fetch it until its `state` is `ready` or `refused`. The same name replaces."""
        upload = DocumentUploadSerializer(data=request.data)
        upload.is_valid(raise_exception=True)
        document = queue_upload(file=upload.validated_data["file"], actor=self.user)
        if document.state == Document.State.REFUSED:
            raise exceptions.ValidationError({"file": [f"{document.name} was refused: {document.notice}."]})
        return Response(DocumentSerializer(document).data, status.HTTP_202_ACCEPTED)

    def perform_destroy(self, instance: Document) -> None:
        if instance.state == Document.State.READY:
            remove_document(name=instance.name, actor=self.user)
        else:
            withdraw_upload(document=instance, actor=self.user)
