from django.urls import include, path

from caregivers.views import account, alerts, board, devices, home, residents

portal = [
    path("", board.portal, name="portal"),
    path("sign-in/", account.sign_in, name="sign_in"),
    path("sign-out/", account.sign_out, name="sign_out"),
    path("settings/", home.home_settings, name="home_settings"),
    path("alerts/", board.board, name="board"),
    path("alerts/stop-station/", board.stop_station, name="stop_station"),
    path("alerts/history/", alerts.history, name="alert_history"),
    path("alerts/<int:pk>/", alerts.detail, name="alert"),
    path("alerts/<int:pk>/acknowledge/", alerts.acknowledge, name="acknowledge_alert"),
    path("alerts/<int:pk>/attend/", alerts.attend, name="attend_alert"),
    path("alerts/<int:pk>/resolve/", alerts.resolve, name="resolve_alert"),
    path("residents/", residents.residents, name="residents"),
    path("residents/<int:pk>/devices/", devices.devices, name="devices"),
    path("devices/<int:pk>/revoke/", devices.revoke, name="revoke_device"),
]

urlpatterns = [
    path("welcome/", home.welcome, name="welcome"),
    path("portal/", include(portal)),
    path("api/v1/", include("caregivers.api.urls")),
]
