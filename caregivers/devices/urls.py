from django.urls import path

from caregivers.devices import views

urlpatterns = [
    path("residents/<int:pk>/devices/", views.devices, name="devices"),
    path("devices/<int:pk>/revoke/", views.revoke, name="revoke_device"),
]
