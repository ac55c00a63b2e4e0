"""Telling an emergency that is happening from a question about emergencies."""

from caregivers.assistant.library.core.indicators import matches, simplified


def emergency_in_progress(question: str) -> bool:
    for sentence in simplified(question).split(" . "):
        for sign in matches("emergency", sentence):
            clause = sentence[: sign.end()].rpartition(" , ")[2]
            if not matches("supposing", clause):
                return True
    return False
