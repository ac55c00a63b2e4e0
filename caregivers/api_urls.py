"""/api/v1/: every feature's resources, with the schema and its page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import DefaultRouter

from caregivers.admissions.api import AdmittingResidentViewSet
from caregivers.alerts.api import AlertViewSet
from caregivers.circles.api import CircleViewSet
from caregivers.residents.api import ComfortTopicViewSet, NoteViewSet
from caregivers.review.transcripts.api import ConversationViewSet, TurnViewSet


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    """Swagger UI from our own static files. The library's page is not used, because it has inline styles."""
    return render(request, "caregivers/api/docs.html")


router = DefaultRouter()
router.include_format_suffixes = False
router.register("alerts", AlertViewSet, "alert")
router.register("residents", AdmittingResidentViewSet, "resident")
router.register("notes", NoteViewSet, "note")
router.register("comfort-topics", ComfortTopicViewSet, "comfort-topic")
router.register("conversations", ConversationViewSet, "conversation")
router.register("circles", CircleViewSet, "circle")
router.register("turns", TurnViewSet, "turn")

app_name = "api"
urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", docs, name="docs"),
    *router.urls,
]
