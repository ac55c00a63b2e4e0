"""Reading finished exchanges for recurring questions and suggestions."""

import logging
from functools import cache

from companion.core.replies import suggestions
from companion.core.situation import Person, Situation
from companion.core.subtypes import Subtype
from companion.core.text.utterance import read
from companion.core.tiers import Tier
from companion.core.understanding.questions import answer_to
from companion.core.vocabulary import Intent
from companion.knowledge.actions import count_asking, suggest_memory, suggest_topic
from companion.knowledge.situation import person_of
from companion.models import Resident, Turn
from companion.models.knowledge import Bookmark
from companion.runtime import configured

logger = logging.getLogger(__name__)

_SOBER = frozenset({Subtype.HARD_TIMES, Subtype.COMPLAINT, Subtype.DISLIKE, Subtype.MISUNDERSTOOD})


def find_suggestions(*, most: int) -> int:
    """Reads on from the bookmark, and returns how many replies it passed."""
    place = Bookmark.objects.get_or_create(pk=1)[0].last_turn_id
    replies = Turn.objects.filter(pk__gt=place, reply_to__isnull=False).select_related("reply_to__resident")
    batch = list(replies.order_by("pk")[:most])
    # Moved first, so that two processes never read the same turns and one bad turn cannot stop the rest.
    if not batch or not Bookmark.objects.filter(pk=1, last_turn_id=place).update(last_turn_id=batch[-1].pk):
        return 0
    known = cache(person_of)
    for reply in batch:
        said = reply.reply_to
        if not said or not said.resident or said.restricted:
            continue
        if said.tier in (Tier.NONE, Tier.NOTE) and not reply.is_staff_words:
            try:
                _read(said, reply, said.resident, known(said.resident))
            except Exception as error:
                logger.error("Turn %s was not read for suggestions: %s", said.pk, type(error).__name__)
    return len(batch)


def _read(said: Turn, reply: Turn, resident: Resident, person: Person) -> None:
    embedder = configured.embedder()
    if suggestions.lacks_an_answer(said.text, reply.intent, reply.subtype):
        # Staff may have answered it in the moments since.
        if not answer_to(read(said.text), Situation(said.at, person), embedder):
            count_asking(resident=resident, turn=said, people=person.key_people, embedder=embedder)
    elif reply.intent == Intent.COMPANIONSHIP and reply.subtype not in _SOBER:
        if suggestions.tells_a_memory(said.text):
            suggest_memory(turn=said)
        if topic := suggestions.fond_topic(said.text, embedder):
            suggest_topic(turn=said, topic=topic)
