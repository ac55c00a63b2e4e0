"""Reading uploads, one at a time, on a thread that nothing urgent shares."""

import asyncio
import contextlib
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import Error, connection
from django.utils import timezone

from caregivers.assistant.library.actions import sweep
from caregivers.assistant.library.documents.reading import UnreadableDocument
from caregivers.assistant.library.indexing import Report, Superseded, add_vectors, claim, hold, index_document
from caregivers.assistant.library.queries import ready_documents
from caregivers.assistant.models.library import Document
from companion.runtime import configured

logger = logging.getLogger(__name__)

# A file that brings the server down must not do so for ever.
MOST_CLAIMS = 5
INTERRUPTED = "reading it was interrupted. Add it again"

_reader = ThreadPoolExecutor(1, "clara-library")


class Stopping(Exception):
    """The server is shutting down."""


async def index_library() -> None:
    stopping = threading.Event()

    def report(stage: str, done: int, total: int) -> None:
        if stopping.is_set():
            raise Stopping

    def run() -> None:
        try:
            index_waiting(report)
        finally:
            connection.close()

    try:
        await asyncio.get_running_loop().run_in_executor(_reader, run)
    finally:
        stopping.set()


def index_waiting(report: Report = lambda *_: None) -> None:
    free = Document.objects.filter(leased_until__lte=timezone.now()).order_by("pk")
    for document in free.filter(state__in=Document.UNFINISHED):
        report(Document.State.WAITING, 0, 0)
        if claim(document):
            with contextlib.suppress(Superseded):
                _read(document, report)
    sweep()
    supply_vectors(report)


def supply_vectors(report: Report = lambda *_: None) -> None:
    for document in ready_documents().filter(has_vectors=False):
        if configured.embedder() and claim(document):
            with contextlib.suppress(Superseded):
                add_vectors(document, report)


def _read(document: Document, report: Report) -> None:
    try:
        if not document.upload or document.claims > MOST_CLAIMS:
            raise UnreadableDocument(INTERRUPTED)
        with document.upload.open("rb") as file:
            index_document(document, file.read(), report)
    except Stopping:
        hold(document, leased_until=timezone.now())
        raise
    except (Superseded, Error):
        raise
    except UnreadableDocument as refusal:
        hold(document, state=Document.State.REFUSED, notice=str(refusal))
    except Exception:
        logger.exception("Library document %s could not be read", document.pk)
        hold(document, state=Document.State.REFUSED, notice="it could not be read. The server's log has the cause")
    document.upload.delete(save=False)
    Document.objects.filter(pk=document.pk).update(upload="")
