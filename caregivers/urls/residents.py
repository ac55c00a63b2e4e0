from django.urls import path

from caregivers.views import devices, residents

urlpatterns = [
    path("residents/", residents.residents, name="residents"),
    path("residents/<int:pk>/devices/", devices.devices, name="devices"),
    path("devices/<int:pk>/revoke/", devices.revoke, name="revoke_device"),
]
