from django.urls import path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import DefaultRouter

from caregivers.api.alerts import AlertViewSet
from caregivers.api.turns import TurnViewSet

router = DefaultRouter()
router.include_format_suffixes = False
router.register("alerts", AlertViewSet, "alert")
router.register("turns", TurnViewSet, "turn")

app_name = "api"
urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    *router.urls,
]
