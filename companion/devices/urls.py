from django.urls import path

from companion.devices import home_screen, views

urlpatterns = [
    path("chat/", views.chat, name="chat"),
    path("chat/photos/<int:memory>/", views.photo, name="tablet_photo"),
    path("chat/manifest.json", home_screen.manifest, name="manifest"),
    path("chat/worker.js", home_screen.worker, name="service_worker"),
    path("chat/offline/", home_screen.offline, name="offline"),
    path("pair/", views.pair, name="pair"),
]
