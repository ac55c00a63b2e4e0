from django.urls import path

from caregivers.records.audit_log import views

urlpatterns = [
    path("settings/audit/", views.audit_log, name="audit_log"),
    path("settings/audit/export/", views.export, name="export_audit_log"),
]
