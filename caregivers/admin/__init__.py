from django.contrib import admin
from django.contrib.auth import admin as auth_admin  # noqa: F401 - registers Group
from django.contrib.auth.models import Group
from django_otp.plugins.otp_totp import admin as totp_admin

from caregivers.admin import bank, channels, residents, session_logs, staff, themes  # noqa: F401 - each registers itself

# Roles take the place of groups.
admin.site.unregister(Group)
# It would show a manager everyone's secret key.
admin.site.unregister(totp_admin.TOTPDevice)
