"""The two checks that every reply passes, whatever wrote it."""

from companion.core.checking.brief import Brief
from companion.core.checking.completeness import incomplete
from companion.core.english.wording import read
from companion.core.guard import unsafe
from companion.core.text import storable, words

__all__ = ["MAX_CHARACTERS", "Brief", "review"]

MAX_CHARACTERS = 2000


def review(text: str, brief: Brief, finished: bool = True) -> str | None:
    """None if the reply is fit to deliver, or else why not. `finished` is whether its writer stopped by choice."""
    if not finished:
        return "was cut off or refused"
    if len(text) > MAX_CHARACTERS:
        return f"is longer than {MAX_CHARACTERS:,} characters"
    if storable(text) != text:
        return "has garbled or hidden characters"
    names = " ".join(other.name for other in brief.situation.person.key_people)
    reply = read(text, frozenset(words(names)))
    return incomplete(reply, brief) or unsafe(reply, brief)
