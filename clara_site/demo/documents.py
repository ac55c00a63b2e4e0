"""Linden House's handbook, and two questions that it leaves open."""

from pathlib import Path

from caregivers.assistant.ask.actions import note_unanswered
from caregivers.assistant.library.actions import add_document
from caregivers.models import User

HANDBOOK = Path(__file__).with_name("handbook")
UNANSWERED = ("How do I change a hearing aid battery?", "Can relatives bring a dog to visit?")


def seed(staff: dict[str, User]) -> None:
    for file in sorted(HANDBOOK.glob("*.md")):
        add_document(name=file.name, content=file.read_bytes(), actor=staff["manager"])
    for question in UNANSWERED:
        note_unanswered(text=question)
