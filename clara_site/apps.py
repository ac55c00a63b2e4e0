from django.apps import AppConfig


class ClaraSiteConfig(AppConfig):
    name = "clara_site"

    def ready(self) -> None:
        from clara_site import checks, clock  # noqa: F401 - registers the checks and connects the receiver
