from django.urls import path

from caregivers.review.rehearsal import views

urlpatterns = [
    path("rehearse/", views.rehearse, name="rehearse"),
]
