"""The two checks that every reply passes, whatever wrote it."""

from companion.core.brief import Brief
from companion.core.completeness import incomplete

__all__ = ["Brief", "review"]


def review(text: str, brief: Brief, finished: bool = True) -> str | None:
    """None if the reply is fit to deliver, or else why not. `finished` is whether its writer stopped by choice."""
    return incomplete(text, brief, finished)
