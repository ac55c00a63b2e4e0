"""Conversations, as far as one member of staff may read them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Exists, OuterRef, QuerySet

from caregivers import access
from caregivers.models import User
from companion.core.tiers import Tier
from companion.core.vocabulary import Emotion
from companion.models import Conversation, Resident, Turn


@dataclass
class ConversationSummary:
    conversation: Conversation
    opening: str = ""
    turns: int = 0
    feelings: list[str] = field(default_factory=list)
    called: bool = False
    noted: bool = False


def readable_conversations(user: User) -> QuerySet[Conversation]:
    """Without those that hold only restricted turns: an empty one would give the disclosure away."""
    readable = access.turns_for(user).filter(conversation=OuterRef("pk"))
    return access.conversations_for(user).filter(Exists(readable))


def conversations_of(user: User, resident: Resident, containing: str = "") -> QuerySet[Conversation]:
    turns = access.turns_for(user).filter(resident=resident)
    if containing:
        turns = turns.filter(text__icontains=containing)
    return access.conversations_for(user).filter(pk__in=turns.values("conversation"))


def summaries(user: User, resident: Resident, conversations: Iterable[Conversation]) -> list[ConversationSummary]:
    found = {conversation.pk: ConversationSummary(conversation) for conversation in conversations}
    said = access.turns_for(user).filter(conversation__in=list(found), resident=resident, speaker=Turn.Speaker.RESIDENT)
    for pk, text, emotion, tier in said.values_list("conversation", "text", "emotion", "tier"):
        summary = found[pk]
        summary.opening = summary.opening or text
        summary.turns += 1
        summary.called = summary.called or Tier(tier).alerts
        summary.noted = summary.noted or tier in (Tier.NOTE, Tier.CHECK)
        if emotion not in ("", Emotion.NEUTRAL, *summary.feelings):
            summary.feelings.append(emotion)
    return list(found.values())
