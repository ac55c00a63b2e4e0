"""Carrying on when one stage of a turn fails."""

import logging
from collections.abc import Callable
from typing import TypeVar

from companion.core.ports import Embedder

logger = logging.getLogger(__name__)
Result = TypeVar("Result")


def with_fallback(stage: str, work: Callable[[Embedder | None], Result], embedder: Embedder | None) -> Result | None:
    """The result with the embedding model, or failing that without it, or failing that None."""
    for model in (embedder, None) if embedder else (None,):
        try:
            return work(model)
        except Exception as error:
            # Only the type: an exception's message could hold a resident's words.
            logger.error("The %s stage failed with %s", stage, type(error).__name__)
    return None
