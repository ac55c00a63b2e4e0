"""Offering staff what a resident has shared, in chat or in a circle."""

from django.db import transaction

from companion import configured
from companion.core.knowing.gleaning import is_happy_to_keep
from companion.core.risk.tiers import Tier
from companion.core.situation import Person
from companion.core.understanding.subjects import stems
from companion.models import ComfortTopic, Turn
from companion.models.knowledge import Suggestion

MOST_WAITING = 12
_CALM = 0.3
_LONGEST = {Suggestion.Kind.MEMORY: 600, Suggestion.Kind.TOPIC: 80}


def suggest_memory(*, turn: Turn, text: str = "") -> Suggestion | None:
    """The resident's turn, or the part of it given as `text`. None if it is unfit or already known."""
    return _suggest(turn, Suggestion.Kind.MEMORY, text or turn.text)


def suggest_topic(*, turn: Turn, topic: str) -> Suggestion | None:
    """A comfort topic that came up in the resident's turn. None if it is unfit or already known."""
    known = ComfortTopic.objects.filter(resident__turns=turn).values_list("topic", flat=True)
    if any(stems(topic) in stems(other) for other in known):
        return None
    return _suggest(turn, Suggestion.Kind.TOPIC, topic)


@transaction.atomic
def accept_topic(*, suggestion: Suggestion) -> None:
    """It starts private: whether it is fit for a group is a separate decision."""
    if settle(suggestion=suggestion):
        suggestion.resident.comfort_topics.get_or_create(topic=suggestion.text)


def settle(*, suggestion: Suggestion) -> bool:
    return bool(Suggestion.objects.filter(pk=suggestion.pk, settled=False).update(settled=True))


def _suggest(turn: Turn, kind: Suggestion.Kind, text: str) -> Suggestion | None:
    resident, text = turn.resident, text.strip()
    if resident is None or turn.speaker != Turn.Speaker.RESIDENT:
        return None
    if turn.restricted or turn.tier != Tier.NONE or turn.distress >= _CALM or not 0 < len(text) <= _LONGEST[kind]:
        return None
    earlier = list(resident.suggestions.filter(kind=kind).values_list("text", "settled"))
    if any(stems(text) == stems(other) for other, _ in earlier) or sum(not done for _, done in earlier) >= MOST_WAITING:
        return None
    person = Person(avoided_topics=tuple(resident.avoided_topics.values_list("topic", flat=True)))
    if not all(is_happy_to_keep(words, person, configured.embedder()) for words in {turn.text, text}):
        return None
    return resident.suggestions.create(kind=kind, text=text, turn=turn)
