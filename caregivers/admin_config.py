from django.contrib.admin.apps import AdminConfig


class ClaraAdminConfig(AdminConfig):
    default_site = "caregivers.admin_site.ClaraAdminSite"
