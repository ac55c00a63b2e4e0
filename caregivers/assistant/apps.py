from django.apps import AppConfig


class AssistantConfig(AppConfig):
    name = "caregivers.assistant"
    verbose_name = "Library, answers and reports"

    def ready(self) -> None:
        from caregivers.assistant import receivers  # noqa: F401 - connects them
