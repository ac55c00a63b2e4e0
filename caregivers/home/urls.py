from django.urls import path

from caregivers.home import views

urlpatterns = [
    path("settings/", views.home_settings, name="home_settings"),
    path("settings/units/new/", views.edit_unit, name="add_unit"),
    path("settings/units/<int:pk>/", views.edit_unit, name="rename_unit"),
    path("settings/units/<int:pk>/remove/", views.delete_unit, name="remove_unit"),
]
