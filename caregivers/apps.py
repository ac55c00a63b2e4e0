from django.apps import AppConfig


class CaregiversConfig(AppConfig):
    name = "caregivers"
    verbose_name = "Staff"

    def ready(self) -> None:
        from caregivers.api import schema  # noqa: F401 - registers the bearer scheme
