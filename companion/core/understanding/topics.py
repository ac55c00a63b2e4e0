"""A resident's comfort topics, as Clara says them."""

from functools import lru_cache

from companion.core.situation import Person, Situation
from companion.core.text.details import as_phrase

_as_said = lru_cache(maxsize=2048)(as_phrase)


def comfort_topics(person: Person) -> list[str]:
    """Staff's "Her roses" is "your roses". A note that cannot follow "about" is left out."""
    return list(filter(None, map(_as_said, person.comfort_topics)))


def least_used(situation: Situation) -> str:
    replies = " ".join(turn.reply for turn in situation.history)
    return min(comfort_topics(situation.person), key=replies.count, default="")


def offered_in(reply: str, person: Person) -> str:
    """The topic that the reply's closing question names."""
    question = reply.rpartition(". ")[2] if reply.endswith("?") else ""
    asked = reply if question.startswith("Would that") else question
    return next((topic for topic in comfort_topics(person) if f" {topic}" in asked), "")
