from django.urls import path

from caregivers.review.cases import views

urlpatterns = [
    path("rehearse/cases/", views.screen_cases, name="screen_cases"),
    path("rehearse/cases/<int:pk>/remove/", views.retire_case, name="retire_case"),
    path("turns/<int:pk>/missed/", views.mark_missed, name="mark_missed"),
]
