from django.urls import path

from caregivers.views import alerts, board

urlpatterns = [
    path("alerts/", board.board, name="board"),
    path("alerts/stop-station/", board.stop_station, name="stop_station"),
    path("alerts/history/", alerts.history, name="alert_history"),
    path("alerts/<int:pk>/", alerts.detail, name="alert"),
    path("alerts/<int:pk>/acknowledge/", alerts.acknowledge, name="acknowledge_alert"),
    path("alerts/<int:pk>/attend/", alerts.attend, name="attend_alert"),
    path("alerts/<int:pk>/resolve/", alerts.resolve, name="resolve_alert"),
    path("alerts/<int:pk>/undo/", alerts.undo, name="undo_alert_step"),
    path("alerts/<int:pk>/correct/", alerts.correct, name="correct_alert"),
    path("alerts/<int:pk>/release/", alerts.release, name="release_restriction"),
]
