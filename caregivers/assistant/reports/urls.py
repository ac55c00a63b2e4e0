from typing import Any

from django.urls import path

from caregivers.assistant.reports import views
from caregivers.assistant.reports.api import ReportViewSet


def _api(**methods: Any) -> Any:
    return ReportViewSet.as_view(methods, basename="report")


urlpatterns = [
    path("portal/reports/", views.reports, name="reports"),
    path("portal/reports/<int:pk>/", views.report, name="report"),
    path("portal/reports/<int:pk>/progress/", views.progress, name="report_progress"),
    path("portal/reports/<int:pk>/figures/<str:name>/", views.query, name="report_query"),
    path("portal/reports/<int:pk>/edit/", views.edit, name="edit_report"),
    path("portal/reports/<int:pk>/sign/", views.sign, name="sign_report"),
    path("portal/reports/<int:pk>/cancel/", views.cancel, name="cancel_report"),
    path("api/v1/reports/", _api(get="list", post="create"), name="api_reports"),
    path("api/v1/reports/<int:pk>/", _api(get="retrieve", patch="partial_update"), name="api_report"),
    path("api/v1/reports/<int:pk>/sign/", _api(post="sign"), name="api_sign_report"),
    path("api/v1/reports/<int:pk>/cancel/", _api(post="cancel"), name="api_cancel_report"),
]
