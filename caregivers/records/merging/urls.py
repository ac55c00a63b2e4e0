from django.urls import path

from caregivers.records.merging import views

urlpatterns = [
    path("residents/<int:pk>/merge/", views.choose, name="choose_merge"),
    path("residents/<int:pk>/merge/resident/<int:other>/", views.compare, name="merge_residents"),
]
