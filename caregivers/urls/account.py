from django.urls import path

from caregivers.models import ApiToken, Station
from caregivers.views import account, audit_log, my_account, passwords, staff, units

urlpatterns = [
    path("sign-in/", account.SignIn.as_view(), name="sign_in"),
    path("sign-in/code/", account.sign_in_code, name="sign_in_code"),
    path("sign-out/", account.sign_out, name="sign_out"),
    path("time-left/", account.time_left, name="time_left"),
    path("password/forgotten/", passwords.forgotten, name="forgotten_password"),
    path("password/<uidb64>/<token>/", passwords.ChoosePassword.as_view(), name="choose_password"),
    path("account/", my_account.account, name="account"),
    path("account/password/", my_account.change_password, name="change_password"),
    path("account/two-step/", my_account.start_two_step, name="start_two_step"),
    path("account/two-step/app/", my_account.confirm_two_step, name="confirm_two_step"),
    path("account/two-step/codes/", my_account.renew_recovery_codes, name="renew_recovery_codes"),
    path("account/two-step/off/", my_account.stop_two_step, name="stop_two_step"),
    path("account/tokens/new/", my_account.new_token, name="new_token"),
    path("account/tokens/<int:pk>/revoke/", my_account.revoke, {"model": ApiToken}, name="revoke_token"),
    path("account/stations/<int:pk>/revoke/", my_account.revoke, {"model": Station}, name="revoke_station"),
    path("settings/staff/", staff.staff, name="staff"),
    path("settings/staff/new/", staff.add_member, name="add_staff"),
    path("settings/staff/<int:pk>/", staff.member, name="staff_member"),
    path("settings/staff/<int:pk>/close/", staff.close, name="close_account"),
    path("settings/staff/<int:pk>/reopen/", staff.reopen, name="reopen_account"),
    path("settings/staff/<int:pk>/password-link/", staff.password_link, name="password_link"),
    path("settings/staff/<int:pk>/unlock/", staff.unlock, name="unlock_account"),
    path("settings/staff/<int:pk>/two-step/off/", staff.reset_two_step, name="reset_two_step"),
    path("settings/units/new/", units.edit, name="add_unit"),
    path("settings/units/<int:pk>/", units.edit, name="rename_unit"),
    path("settings/units/<int:pk>/remove/", units.remove, name="remove_unit"),
    path("settings/audit/", audit_log.audit_log, name="audit_log"),
    path("settings/audit/export/", audit_log.export, name="export_audit_log"),
]
