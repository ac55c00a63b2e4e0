from caregivers.assistant.models import library, questions, reports  # noqa: F401
