from django.urls import path

from caregivers.assistant.ask import views
from caregivers.assistant.ask.api import AskView

urlpatterns = [
    path("portal/ask/", views.ask_page, name="ask"),
    path("portal/ask/turns/<int:pk>/", views.cited_turn, name="cited_turn"),
    path("portal/ask/notes/<int:pk>/", views.cited_note, name="cited_note"),
    path("portal/ask/unanswered/", views.unanswered, name="unanswered"),
    path("portal/ask/unanswered/<int:pk>/dismiss/", views.dismiss, name="dismiss_unanswered"),
    path("api/v1/ask/", AskView.as_view(), name="api_ask"),
]
