from django.urls import path

from caregivers.alerts import stations, views

urlpatterns = [
    path("alerts/", views.board, name="board"),
    path("alerts/stop-station/", stations.stop_station, name="stop_station"),
    path("alerts/history/", views.history, name="alert_history"),
    path("alerts/<int:pk>/", views.detail, name="alert"),
    path("alerts/<int:pk>/acknowledge/", views.acknowledge, name="acknowledge_alert"),
    path("alerts/<int:pk>/attend/", views.attend, name="attend_alert"),
    path("alerts/<int:pk>/resolve/", views.resolve, name="resolve_alert"),
    path("alerts/<int:pk>/undo/", views.undo, name="undo_alert_step"),
    path("alerts/<int:pk>/correct/", views.correct, name="correct_alert"),
    path("alerts/<int:pk>/release/", views.release, name="release_restriction"),
]
