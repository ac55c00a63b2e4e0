from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    """Swagger UI from our own static files. The library's page is not used, because it has inline styles."""
    return render(request, "caregivers/api/docs.html")
