from django.urls import path

from companion import views

urlpatterns = [
    path("chat/", views.chat, name="chat"),
    path("pair/", views.pair, name="pair"),
]
