from django.urls import path

from caregivers.insights.baselines import views

urlpatterns = [
    path("insights/changes/", views.changes, name="changes"),
    path("insights/changes/<int:pk>/seen/", views.mark_seen, name="mark_change_seen"),
]
