"""The library as it stands, and its search index."""

import threading
from typing import Any

from django.db.models import QuerySet

from caregivers.assistant.library.core import passages
from caregivers.assistant.library.core.retrieval import Index
from caregivers.assistant.models.library import Document, Passage

_building = threading.Lock()
_cached: dict[tuple[Any, ...], Index] = {}


def ready_documents() -> QuerySet[Document]:
    return Document.objects.filter(state=Document.State.READY)


def uploads() -> QuerySet[Document]:
    return Document.objects.filter(state__in=[*Document.UNFINISHED, Document.State.REFUSED]).order_by("pk")


def as_searched(row: Passage, document: Document) -> passages.Passage:
    return passages.Passage(str(row.pk), document.name, document.title, document.date, row.heading, row.page, row.text)


def current_index() -> Index:
    """Every question checks the list of documents, so a change made by any process is seen at once."""
    version = _version()
    with _building:
        while version not in _cached:
            index = _build([pk for pk, _, _ in version])
            # A document that was replaced meanwhile may have been read in part.
            built, version = version, _version()
            _cached.clear()
            _cached[built] = index
        return _cached[version]


def _version() -> tuple[Any, ...]:
    return tuple(ready_documents().values_list("pk", "added_at", "has_vectors"))


def _build(pks: list[int]) -> Index:
    documents = Document.objects.in_bulk(pks)
    searched, vectors = [], []
    for row in Passage.objects.filter(document__in=ready_documents()).iterator():
        if row.document_id in documents:
            searched.append(as_searched(row, documents[row.document_id]))
            vectors.append(passages.from_blob(row.vector))
    return Index(searched, vectors)
