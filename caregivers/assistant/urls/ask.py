from django.urls import path

from caregivers.assistant.api.ask import AskView
from caregivers.assistant.views import ask, cited, unanswered

urlpatterns = [
    path("portal/ask/", ask.ask_page, name="ask"),
    path("portal/ask/turns/<int:pk>/", cited.cited_turn, name="cited_turn"),
    path("portal/ask/notes/<int:pk>/", cited.cited_note, name="cited_note"),
    path("portal/ask/unanswered/", unanswered.unanswered, name="unanswered"),
    path("portal/ask/unanswered/<int:pk>/dismiss/", unanswered.dismiss, name="dismiss_unanswered"),
    path("api/v1/ask/", AskView.as_view(), name="api_ask"),
]
