from django.urls import path

from caregivers.circles import views

urlpatterns = [
    path("circles/", views.circle_list, name="circles"),
    path("circles/new/", views.plan, name="plan_circle"),
    path("circles/<int:pk>/", views.facilitate, name="circle"),
    path("circles/<int:pk>/steer/", views.steer, name="steer_circle"),
    path("circles/<int:pk>/feedback/", views.feedback, name="circle_feedback"),
    path("circles/<int:pk>/lounge/", views.lounge, name="lounge"),
    path("circles/<int:pk>/spoken/", views.spoken, name="circle_spoken"),
    path("residents/<int:pk>/circles/", views.resident_circles, name="resident_circles"),
]
