from django.urls import path

from caregivers.assistant.library import views
from caregivers.assistant.library.api import LibraryViewSet

urlpatterns = [
    path("portal/ask/library/", views.library, name="library"),
    path("portal/ask/library/<int:pk>/", views.document, name="document"),
    path("portal/ask/library/<int:pk>/remove/", views.remove, name="remove_document"),
    path("portal/ask/library/<int:pk>/withdraw/", views.withdraw, name="withdraw_upload"),
    path("portal/ask/passages/<int:pk>/", views.passage, name="passage"),
    path("api/v1/library/", LibraryViewSet.as_view({"get": "list", "post": "create"}), name="api_library"),
    path(
        "api/v1/library/<int:pk>/",
        LibraryViewSet.as_view({"get": "retrieve", "delete": "destroy"}),
        name="api_document",
    ),
]
