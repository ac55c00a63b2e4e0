from django.apps import AppConfig


class ModeratorConfig(AppConfig):
    name = "moderator"
    verbose_name = "Circles"

    def ready(self) -> None:
        from moderator import receivers  # noqa: F401 - connects them
