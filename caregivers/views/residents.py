from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from caregivers import access
from caregivers.views.guards import StaffRequest, for_care_staff


@for_care_staff
@require_safe
def residents(request: StaffRequest) -> HttpResponse:
    rows = access.residents_for(request.user).select_related("unit")
    return render(request, "caregivers/residents/list.html", {"residents": rows})
