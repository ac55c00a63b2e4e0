"""The assistant's own model, where this installation has it."""

from django.conf import settings

from caregivers.assistant.core.retrieval import Reranker
from caregivers.assistant.providers import reranker as provider


def reranker() -> Reranker | None:
    """It is kept beside the embedding model."""
    return provider.load(settings.CLARA_EMBEDDING_DIR.with_name("ms-marco-MiniLM-L6-v2"))
