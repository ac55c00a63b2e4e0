from django.urls import path

from caregivers.staff import views

urlpatterns = [
    path("settings/staff/", views.staff, name="staff"),
    path("settings/staff/new/", views.add_member, name="add_staff"),
    path("settings/staff/<int:pk>/", views.member, name="staff_member"),
    path("settings/staff/<int:pk>/close/", views.close, name="close_account"),
    path("settings/staff/<int:pk>/reopen/", views.reopen, name="reopen_account"),
    path("settings/staff/<int:pk>/password-link/", views.password_link, name="password_link"),
    path("settings/staff/<int:pk>/unlock/", views.unlock, name="unlock_account"),
    path("settings/staff/<int:pk>/two-step/off/", views.reset_two_step, name="reset_two_step"),
]
