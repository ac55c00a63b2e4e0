from django.urls import path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import DefaultRouter

from caregivers.api.alerts import AlertViewSet
from caregivers.api.circles import CircleViewSet
from caregivers.api.comfort_topics import ComfortTopicViewSet
from caregivers.api.conversations import ConversationViewSet
from caregivers.api.docs import docs
from caregivers.api.notes import NoteViewSet
from caregivers.api.residents import ResidentViewSet
from caregivers.api.turns import TurnViewSet

router = DefaultRouter()
router.include_format_suffixes = False
router.register("alerts", AlertViewSet, "alert")
router.register("residents", ResidentViewSet, "resident")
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
