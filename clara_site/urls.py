from django.contrib import admin
from django.urls import include, path

from clara_site import views
from clara_site.demo import doors
from clara_site.monitoring import health, metrics
from clara_site.serving import trust

handler500 = views.failure_page

urlpatterns = [
    path("", views.front_page, name="front"),
    path("healthz", health.healthz, name="healthz"),
    path("metrics", metrics.metrics, name="metrics"),
    path("trust/", trust.trust_page, name="trust"),
    path("trust/clara.crt", trust.authority_file, name="authority_file"),
    path("demo/resident/<str:record_id>/", doors.enter_as_resident, name="demo_resident"),
    path("demo/staff/<str:username>/", doors.enter_as_staff, name="demo_staff"),
    path("voice/", include("companion.voice.urls")),
    path("admin/", admin.site.urls),
    path("", include("companion.devices.urls")),
    path("", include("caregivers.urls")),
]
