"""Reading finished exchanges for recurring questions and suggestions."""

import logging
from functools import cache

from companion import configured
from companion.actions.questions import count_asking
from companion.actions.suggestions import suggest_memory, suggest_topic
from companion.core.english.utterance import read
from companion.core.knowing import gleaning
from companion.core.knowing.questions import answer_to
from companion.core.risk.tiers import Tier
from companion.core.situation import Person, Situation
from companion.core.vocabulary import Intent
from companion.models import Resident, Turn
from companion.models.knowledge import Bookmark
from companion.queries.situation import person_of

logger = logging.getLogger(__name__)

_SOBER = frozenset({"hard_times", "complaint", "dislike", "misunderstood"})


def glean(*, most: int) -> int:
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
        if said.tier in (Tier.NONE, Tier.NOTE) and not reply.trace.get("knowledge"):
            try:
                _read(said, reply, said.resident, known(said.resident))
            except Exception as error:
                logger.error("Turn %s was not read for suggestions: %s", said.pk, type(error).__name__)
    return len(batch)


def _read(said: Turn, reply: Turn, resident: Resident, person: Person) -> None:
    embedder = configured.embedder()
    if gleaning.lacks_an_answer(said.text, reply.intent, reply.subtype):
        # Staff may have answered it in the moments since.
        if not answer_to(read(said.text), Situation(said.at, person), embedder):
            count_asking(resident=resident, turn=said, people=person.key_people, embedder=embedder)
    elif reply.intent == Intent.COMPANIONSHIP and reply.subtype not in _SOBER:
        if gleaning.tells_a_memory(said.text):
            suggest_memory(turn=said)
        if topic := gleaning.fond_topic(said.text, embedder):
            suggest_topic(turn=said, topic=topic)
