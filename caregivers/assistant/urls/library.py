from django.urls import path

from caregivers.assistant.api.library import LibraryViewSet
from caregivers.assistant.views import library

urlpatterns = [
    path("portal/ask/library/", library.library, name="library"),
    path("portal/ask/library/<int:pk>/", library.document, name="document"),
    path("portal/ask/library/<int:pk>/remove/", library.remove, name="remove_document"),
    path("portal/ask/library/<int:pk>/withdraw/", library.withdraw, name="withdraw_upload"),
    path("portal/ask/passages/<int:pk>/", library.passage, name="passage"),
    path("api/v1/library/", LibraryViewSet.as_view({"get": "list", "post": "create"}), name="api_library"),
    path(
        "api/v1/library/<int:pk>/",
        LibraryViewSet.as_view({"get": "retrieve", "delete": "destroy"}),
        name="api_document",
    ),
]
