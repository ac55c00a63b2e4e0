from django.urls import path

from caregivers.today import views

urlpatterns = [
    path("today/", views.today, name="today"),
    path("today/handover/", views.handover, name="handover"),
    path("residents/<int:pk>/tick/", views.tick, name="tick_handover"),
]
