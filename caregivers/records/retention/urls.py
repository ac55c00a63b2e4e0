from django.urls import path

from caregivers.records.retention import views

urlpatterns = [
    path("settings/retention/", views.retention, name="retention"),
]
