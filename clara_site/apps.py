from django.apps import AppConfig


class ClaraSiteConfig(AppConfig):
    name = "clara_site"

    def ready(self) -> None:
        from clara_site import checks  # noqa: F401 - registers the checks and connects the receiver
        from clara_site.background import clock  # noqa: F401 - registers the checks and connects the receiver
