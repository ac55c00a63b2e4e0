from django.urls import include, path

from caregivers.api.moderator import ClosingView, GenerateResponseView
from caregivers.views import board, home, unsaved_forms

_SECTIONS = ["account", "admission", "alerts", "circles", "insights", "knowledge", "residents", "screening"]

urlpatterns = [
    path("welcome/", home.welcome, name="welcome"),
    path("portal/", board.portal, name="portal"),
    path("portal/settings/", home.home_settings, name="home_settings"),
    path("portal/unsaved-forms/", unsaved_forms.keep_at_sign_out, name="keep_unsaved_form"),
    path("portal/unsaved-forms/<int:pk>/discard/", unsaved_forms.discard, name="discard_unsaved_form"),
    *(path("portal/", include(f"caregivers.urls.{section}")) for section in _SECTIONS),
    path("api/ai-moderator/generate-response", GenerateResponseView.as_view(), name="moderator_line"),
    path("api/ai-moderator/closing", ClosingView.as_view(), name="moderator_closing"),
    path("", include("caregivers.assistant.urls")),
    path("api/v1/", include("caregivers.api.urls")),
]
