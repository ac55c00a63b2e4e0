from django.urls import path

from caregivers.review.flags import views

urlpatterns = [
    path("today/flags/", views.flags, name="flags"),
    path("today/flags/<int:pk>/", views.review, name="review_flag"),
    path("residents/replies/<int:pk>/flag/", views.flag, name="flag_reply"),
]
