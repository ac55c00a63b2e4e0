from django.urls import path

from caregivers.views import insights

urlpatterns = [
    path("insights/", insights.insights, name="insights"),
    path("residents/<int:pk>/insights/", insights.resident_insights, name="resident_insights"),
]
