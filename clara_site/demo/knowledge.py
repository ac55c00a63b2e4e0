"""Fictional answers and memories, and the queue that the demo's two weeks of talk leave behind."""

from caregivers.models import User
from companion.knowledge.actions import save_answer, save_memory
from companion.knowledge.suggestions import find_suggestions
from companion.models import Resident
from companion.models.knowledge import Answer, Memory

_ANSWERS = [
    ("demo-3", "What time is tea?", "Tea is at five o'clock, in the dining room."),
    ("demo-4", "When is my wife coming?", "Halina comes on Wednesdays and Saturdays, after lunch."),
]
# Record id, title, words, fit for a group, and who wrote it. What a carer writes waits for approval.
_MEMORIES = [
    ("demo-1", "Your dog Bess", "You had a spaniel called Bess, who slept beside the stove.", True, "nurse"),
    ("demo-1", "Your rose garden", "You grew roses for forty years, all along the front wall.", True, "nurse"),
    ("demo-1", "Your wedding", "You married Frank in June, in a dress that you made yourself.", False, "carer"),
    ("demo-2", "Your work on the railways", "You worked on the railways for thirty years.", True, "nurse"),
    ("demo-6", "Your dog Meg", "You had a collie called Meg, who went everywhere with you.", True, "nurse"),
]


def seed(staff: dict[str, User]) -> None:
    residents = Resident.objects.in_bulk(field_name="record_id")
    for record_id, question, text in _ANSWERS:
        save_answer(answer=Answer(resident=residents[record_id], question=question, text=text), actor=staff["nurse"])
    for record_id, title, text, for_group, writer in _MEMORIES:
        memory = Memory(resident=residents[record_id], title=title, text=text, fit_for_group=for_group)
        save_memory(memory=memory, actor=staff[writer], approve=staff[writer].is_senior)
    while find_suggestions(most=1000):
        pass
