from django.urls import path

from caregivers.insights import views

urlpatterns = [
    path("insights/", views.insights, name="insights"),
    path("residents/<int:pk>/insights/", views.resident_insights, name="resident_insights"),
]
