from django.urls import path

from companion import installing, views

urlpatterns = [
    path("chat/", views.chat, name="chat"),
    path("chat/photos/<int:memory>/", views.photo, name="tablet_photo"),
    path("chat/manifest.json", installing.manifest, name="manifest"),
    path("chat/worker.js", installing.worker, name="service_worker"),
    path("chat/offline/", installing.offline, name="offline"),
    path("pair/", views.pair, name="pair"),
]
