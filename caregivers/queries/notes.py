from collections.abc import Iterable

from companion.models import Note, Resident


def with_history(resident: Resident, notes: Iterable[Note]) -> list[tuple[Note, list[Note]]]:
    """Each note with its earlier versions, newest first."""
    replaced = resident.notes.exclude(amendment=None).select_related("author").in_bulk()
    histories = []
    for note in notes:
        versions = [note]
        while earlier := replaced.get(versions[-1].amends_id):
            versions.append(earlier)
        histories.append((note, versions[1:]))
    return histories


def newest_version(note: Note) -> Note:
    while later := Note.objects.filter(amends=note).select_related("author").first():
        note = later
    return note
