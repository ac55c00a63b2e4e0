from django.urls import path

from caregivers.review.transcripts import views

urlpatterns = [
    path("residents/<int:pk>/conversations/", views.conversations, name="conversations"),
    path("residents/conversations/<int:pk>/", views.transcript, name="transcript"),
]
