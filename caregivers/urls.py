from django.urls import include, path

from caregivers.alerts import views as alert_views
from caregivers.circles.api import ClosingView, GenerateResponseView
from caregivers.home import views as home_views

_PORTAL_FEATURES = [
    "accounts",
    "accounts.own",
    "admissions",
    "alerts",
    "circles",
    "devices",
    "home",
    "insights",
    "insights.baselines",
    "portal.submissions",
    "records",
    "records.audit_log",
    "records.merging",
    "records.retention",
    "residents",
    "review.cases",
    "review.flags",
    "review.phrases",
    "review.rehearsal",
    "review.transcripts",
    "staff",
    "teaching",
    "today",
]

urlpatterns = [
    path("welcome/", home_views.welcome, name="welcome"),
    path("portal/", alert_views.portal, name="portal"),
    *(path("portal/", include(f"caregivers.{feature}.urls")) for feature in _PORTAL_FEATURES),
    path("api/ai-moderator/generate-response", GenerateResponseView.as_view(), name="moderator_line"),
    path("api/ai-moderator/closing", ClosingView.as_view(), name="moderator_closing"),
    *(path("", include(f"caregivers.assistant.{feature}.urls")) for feature in ("ask", "library", "reports")),
    path("api/v1/", include("caregivers.api_urls")),
]
