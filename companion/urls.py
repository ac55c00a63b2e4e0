from django.urls import path

from companion import views

urlpatterns = [
    path("chat/", views.chat, name="chat"),
    path("chat/photos/<int:memory>/", views.photo, name="tablet_photo"),
    path("pair/", views.pair, name="pair"),
]
