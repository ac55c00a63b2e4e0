from django.urls import include, path

from caregivers.views import board, home

_SECTIONS = ["account", "admission", "alerts", "insights", "knowledge", "residents", "screening"]

urlpatterns = [
    path("welcome/", home.welcome, name="welcome"),
    path("portal/", board.portal, name="portal"),
    path("portal/settings/", home.home_settings, name="home_settings"),
    *(path("portal/", include(f"caregivers.urls.{section}")) for section in _SECTIONS),
    path("api/v1/", include("caregivers.api.urls")),
]
