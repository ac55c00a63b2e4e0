from django.urls import path

from companion.voice import views

urlpatterns = [
    path("", views.abilities, name="voice"),
    path("hear/", views.hear, name="voice_hear"),
    path("say/", views.say, name="voice_say"),
]
