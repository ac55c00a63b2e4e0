from django.urls import path

from caregivers.review.phrases import views

urlpatterns = [
    path("rehearse/phrases/", views.trigger_phrases, name="trigger_phrases"),
    path("rehearse/phrases/<int:pk>/remove/", views.remove_phrase, name="remove_trigger_phrase"),
]
