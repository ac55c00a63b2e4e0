from django.apps import AppConfig


class ModeratorConfig(AppConfig):
    name = "moderator"
    verbose_name = "Circles"

    def ready(self) -> None:
        from companion.voice import speaking
        from moderator import receivers  # noqa: F401 - connects them
        from moderator.core.companions import CAST

        speaking.CAST[:] = [companion.name.lower() for companion in CAST]
