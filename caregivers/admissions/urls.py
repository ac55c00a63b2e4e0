from django.urls import path

from caregivers.admissions import views

urlpatterns = [
    path("residents/admit/", views.admit_resident, name="admit_resident"),
    path("residents/import/", views.upload, name="import_roster"),
    path("residents/import/<int:pk>/", views.review, name="review_roster"),
    path("residents/import/cancel/", views.cancel, name="cancel_roster"),
]
