"""From a file's bytes to searchable passages, under a lease. Nothing slow happens inside a transaction."""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from caregivers.assistant.library.core import passages
from caregivers.assistant.library.documents.cutting import read_passages
from caregivers.assistant.library.queries import as_searched
from caregivers.assistant.models.library import Document, Passage
from companion.runtime import configured

LEASE = timedelta(seconds=90)
ROWS_A_WRITE = 100
# The embedder reads only a text's first 128 tokens, but its tokenizer would work through all of it.
_EMBEDDED_CHARACTERS = 20_000
_SECONDS_BETWEEN_NOTES = 1

# Called with the stage, how much of it is done, and how much there is.
Report = Callable[[str, int, int], None]


class Superseded(Exception):
    """The document was removed or replaced, or its lease has passed to another worker."""


def claim(document: Document) -> bool:
    now = timezone.now()
    free = Document.objects.filter(pk=document.pk, state=document.state, claims=document.claims, leased_until__lte=now)
    document.claims += 1
    return bool(free.update(claims=document.claims, leased_until=now + LEASE))


def hold(document: Document, **changes: Any) -> None:
    """Renews the lease, with any changes."""
    changes = {"leased_until": timezone.now() + LEASE, **changes}
    if not Document.objects.filter(pk=document.pk, state=document.state, claims=document.claims).update(**changes):
        raise Superseded
    for name, value in changes.items():
        setattr(document, name, value)


def index_document(document: Document, content: bytes, report: Report) -> None:
    """Carries on from the passages that an interrupted attempt left."""
    noted_at = time.monotonic()

    def on_page(done: int, total: int) -> None:
        nonlocal noted_at
        report(Document.State.READING, done, total)
        if time.monotonic() - noted_at > _SECONDS_BETWEEN_NOTES:
            hold(document, done=done, total=total)
            noted_at = time.monotonic()

    hold(document, state=Document.State.READING, done=0, total=0)
    read, cut = read_passages(document.name, content, on_page)
    described = {name: getattr(read, name) for name in ("title", "date", "source", "pages", "notice")}
    hold(document, state=Document.State.INDEXING, done=document.passages.count(), total=len(cut), **described)
    for first in range(document.done, len(cut), ROWS_A_WRITE):
        rows = [
            Passage(document=document, position=n, heading=one.heading, page=one.page, text=one.text)
            for n, one in enumerate(cut[first : first + ROWS_A_WRITE], first)
        ]
        _embed(rows, document)
        with transaction.atomic():
            hold(document, done=first + len(rows))
            Passage.objects.bulk_create(rows)
        report(Document.State.INDEXING, document.done, document.total)
    try:
        _publish(document)
    except IntegrityError:
        # PostgreSQL let another version be published at the same moment.
        document.state = Document.State.INDEXING
        _publish(document)


def add_vectors(document: Document, report: Report) -> None:
    """For a document that was added before the embedding model was there."""
    while rows := list(document.passages.filter(vector=None)[:ROWS_A_WRITE]):
        _embed(rows, document)
        with transaction.atomic():
            hold(document)
            Passage.objects.bulk_update(rows, ["vector"])
        report(Document.State.INDEXING, rows[-1].position + 1, document.total)
    hold(document, has_vectors=True)


def _embed(rows: list[Passage], document: Document) -> None:
    if embedder := configured.embedder():
        for row in rows:
            text = as_searched(row, document).embedded[:_EMBEDDED_CHARACTERS]
            row.vector = passages.to_blob(embedder.embed_once(text))


@transaction.atomic
def _publish(document: Document) -> None:
    """The version that was added last wins, whichever finishes first."""
    versions = Document.objects.filter(name=document.name)
    if versions.filter(pk__gt=document.pk, state=Document.State.READY).exists():
        hold(document, state=Document.State.RETIRED)
        return
    versions.filter(pk__lt=document.pk).update(state=Document.State.RETIRED)
    has_vectors = not document.passages.filter(vector=None).exists()
    hold(document, state=Document.State.READY, has_vectors=has_vectors, leased_until=timezone.now())
