from caregivers.assistant.models import library, questions, reports  # noqa: F401 - registers their tables
