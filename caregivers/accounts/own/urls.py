from django.urls import path

from caregivers.accounts.own import views
from caregivers.models import ApiToken, Station

urlpatterns = [
    path("account/", views.account, name="account"),
    path("account/password/", views.change_password, name="change_password"),
    path("account/two-step/", views.start_two_step, name="start_two_step"),
    path("account/two-step/app/", views.confirm_two_step, name="confirm_two_step"),
    path("account/two-step/codes/", views.renew_recovery_codes, name="renew_recovery_codes"),
    path("account/two-step/off/", views.stop_two_step, name="stop_two_step"),
    path("account/tokens/new/", views.new_token, name="new_token"),
    path("account/tokens/<int:pk>/revoke/", views.revoke, {"model": ApiToken}, name="revoke_token"),
    path("account/stations/<int:pk>/revoke/", views.revoke, {"model": Station}, name="revoke_station"),
]
