"""Putting files in the library and taking them out."""

import secrets
import unicodedata
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from caregivers import audit
from caregivers.assistant.library.documents.formats import check_outside
from caregivers.assistant.library.documents.reading import UnreadableDocument
from caregivers.assistant.library.indexing import LEASE, ROWS_A_WRITE, Report, index_document
from caregivers.assistant.models.library import Document, Passage
from caregivers.models import User
from companion.core.text.plain import storable


def library_name(name: str) -> str:
    """The same from every system: a Mac spells accents in two parts."""
    return "".join(letter for letter in unicodedata.normalize("NFC", storable(name)) if letter.isprintable())[-255:]


def queue_upload(*, file: "File[Any]", actor: User) -> Document:
    """Leaves the reading to the background job. What needs no reading is refused at once."""
    document = Document(name=library_name(file.name or ""), added_by=actor)
    try:
        check_outside(document.name, file.size)
        document.upload.save(secrets.token_hex(16), file, save=False)
    except UnreadableDocument as refusal:
        document.state, document.notice = Document.State.REFUSED, str(refusal)
    with transaction.atomic():
        _with_name(document.name).filter(state=Document.State.REFUSED).update(state=Document.State.RETIRED)
        document.save()
        audit.changed(actor, f"uploaded {document.name} for the library")
    return document


def add_document(*, name: str, content: bytes, actor: User | str, report: Report = lambda *_: None) -> Document:
    """Reads it here and now. Raises Refused, and then any earlier version stays."""
    document = Document.objects.create(
        name=library_name(name),
        added_by=actor if isinstance(actor, User) else None,
        leased_until=timezone.now() + LEASE,
    )
    try:
        index_document(document, content, report)
    except BaseException:
        Document.objects.filter(pk=document.pk, state__in=Document.UNFINISHED).update(state=Document.State.RETIRED)
        raise
    finally:
        sweep()
    audit.changed(actor, f"added {document.name} to the library")
    return document


def remove_document(*, name: str, actor: User | str) -> bool:
    """Also stops any version that is still being read. False if there is none of that name."""
    with transaction.atomic():
        if found := _with_name(library_name(name)).update(state=Document.State.RETIRED):
            audit.changed(actor, f"removed {library_name(name)} from the library")
    sweep()
    return bool(found)


def withdraw_upload(*, document: Document, actor: User) -> None:
    """Cancels an upload, or clears its refusal. An earlier version stays."""
    if Document.objects.filter(pk=document.pk).exclude(state=Document.State.READY).update(state=Document.State.RETIRED):
        audit.changed(actor, f"withdrew the upload of {document.name}")
    sweep()


def sweep() -> None:
    """Deletes retired documents, in short writes so that no alert waits."""
    for document in Document.objects.filter(state=Document.State.RETIRED):
        while pks := list(document.passages.values_list("pk", flat=True)[:ROWS_A_WRITE]):
            Passage.objects.filter(pk__in=pks).delete()
        document.upload.delete(save=False)
        document.delete()


def _with_name(name: str) -> QuerySet[Document]:
    return Document.objects.filter(name=name).exclude(state=Document.State.RETIRED)
