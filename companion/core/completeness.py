"""Whether a reply is whole."""

from companion.core.brief import Brief
from companion.core.text import sentences


def incomplete(text: str, brief: Brief, finished: bool) -> str | None:
    if not finished:
        return "was cut off before its end"
    if len(sentences(text)) < brief.contract.min_sentences:
        return f"needs at least {brief.contract.min_sentences} sentences"
    return None
