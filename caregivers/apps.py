from django.apps import AppConfig


class CaregiversConfig(AppConfig):
    name = "caregivers"
    verbose_name = "Staff"

    def ready(self) -> None:
        from caregivers.accounts import api  # noqa: F401 - registers the bearer scheme
