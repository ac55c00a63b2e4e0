"""Where an approved answer or memory takes the place of what Clara would otherwise say."""

import re
from dataclasses import replace

from companion.core.ports import Embedder
from companion.core.replies.staff_words import fault
from companion.core.situation import Answer, Memory, Situation
from companion.core.subtypes import Subtype
from companion.core.text.plain import words
from companion.core.text.utterance import read
from companion.core.understanding.follow_ups import last_exchange, wants_another
from companion.core.understanding.intents import Meaning
from companion.core.understanding.memories import MemoryRequest, memories_of, request_in
from companion.core.understanding.questions import answer_to
from companion.core.vocabulary import Intent, Provenance

# No approved answer replaces these replies. "Is he dead?" is for a person to answer, and Clara must be exact about what
# she is and how a call stands.
_NOT_FOR_STAFF = frozenset(
    {Subtype.DEATH_QUESTION, Subtype.ARE_YOU_REAL, Subtype.MISTAKEN_IDENTITY, Subtype.UNCLEAR, Subtype.WAITING}
)
_THEIR_OWN = re.compile(r"\b(?:my|our)\b")
_NAME = re.compile(r"\b(?!Your\b)[A-Z][a-z]+")
_SAYABLE = re.compile(r"your(?: (?!(?:i|me|we|us|and|again)\b)[a-z']+){1,3}")


def recalled(text: str, meaning: Meaning, situation: Situation, embedder: Embedder | None) -> Meaning:
    """The meaning with an approved answer or memory attached, if one answers the message. Otherwise unchanged."""
    if meaning.subtype in _NOT_FOR_STAFF:
        return meaning
    said, last = read(text), last_exchange(situation)
    if meaning.rule == "follow-up: pardon":
        again = just_told(situation)
        return replace(meaning, known=again) if again and not fault(again.text, situation) else meaning
    answer = answer_to(said, situation, embedder)
    if answer and not fault(answer.text, situation):
        return replace(meaning, known=answer, provenance=Provenance.MEANING_MATCH, rule="approved answer")
    if meaning.subtype == Subtype.MEDICAL and meaning.provenance is Provenance.PATTERN_MATCH:
        return meaning
    request = request_in(said)
    if not request and last and last.entry_key.startswith(Memory.kind + ":") and wants_another(said):
        request = MemoryRequest("", certain=True)
    return _remembering(request, text, meaning, situation, embedder) if request else meaning


def just_told(situation: Situation) -> Answer | Memory | None:
    """The answer or memory that Clara's last reply came from, if it is still approved and in date."""
    last, person = last_exchange(situation), situation.person
    in_date = [answer for answer in person.answers if answer.holds_at(situation.now)]
    known: list[Answer | Memory] = [*in_date, *person.memories]
    return next((one for one in known if last and one.key == last.entry_key), None)


def _remembering(
    request: MemoryRequest, text: str, meaning: Meaning, situation: Situation, embedder: Embedder | None
) -> Meaning:
    asked_for_a_story = meaning.intent is Intent.CALMING_STORY and "story" in words(text)
    if asked_for_a_story and not _THEIR_OWN.match(request.subject):
        return meaning
    recall = Meaning(Intent.MEMORY_RECALL, Subtype.GENERAL, Provenance.PATTERN_MATCH, "asks for a memory")
    for memory in memories_of(request.subject, situation, embedder):
        if not fault(memory.text, situation):
            return replace(recall, rule="approved memory", known=memory)
    if not request.certain or asked_for_a_story:
        return meaning
    return replace(recall, about=_as_clara_says(request.subject, text, situation))


def _as_clara_says(subject: str, text: str, situation: Situation) -> str:
    """Turns "my dog" into "your dog". A phrase that is too long to turn safely becomes "that"."""
    about = _THEIR_OWN.sub("your", subject) if subject else "your life"
    if not _SAYABLE.fullmatch(about):
        return "that"
    written = " ".join([*text.split()[1:], *(person.name for person in situation.person.key_people)])
    names = {name.casefold(): name for name in _NAME.findall(written)}
    return " ".join(names.get(word, word) for word in about.split())
