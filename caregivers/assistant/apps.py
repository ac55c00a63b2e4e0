from django.apps import AppConfig


class AssistantConfig(AppConfig):
    name = "caregivers.assistant"
    verbose_name = "Library, answers and reports"
