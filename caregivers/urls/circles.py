from django.urls import path

from caregivers.views import circles, lounge

urlpatterns = [
    path("circles/", circles.circle_list, name="circles"),
    path("circles/new/", circles.plan, name="plan_circle"),
    path("circles/<int:pk>/", circles.facilitate, name="circle"),
    path("circles/<int:pk>/steer/", circles.steer, name="steer_circle"),
    path("circles/<int:pk>/feedback/", circles.feedback, name="circle_feedback"),
    path("circles/<int:pk>/lounge/", lounge.lounge, name="lounge"),
    path("circles/<int:pk>/spoken/", lounge.spoken, name="circle_spoken"),
    path("residents/<int:pk>/circles/", circles.resident_circles, name="resident_circles"),
]
