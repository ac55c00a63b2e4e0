from django.urls import path

from caregivers.assistant.views import cited

urlpatterns = [
    path("portal/ask/turns/<int:pk>/", cited.cited_turn, name="cited_turn"),
    path("portal/ask/notes/<int:pk>/", cited.cited_note, name="cited_note"),
]
