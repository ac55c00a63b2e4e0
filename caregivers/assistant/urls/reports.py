from django.urls import URLPattern

# Paths are from the root: "portal/…" and "api/v1/…".
urlpatterns: list[URLPattern] = []
