"""Which of the six kinds of reply a message needs, and why."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.core.ports import Beliefs
from companion.core.situation import Answer, Memory, Situation
from companion.core.subtypes import SUBTYPES, TELLING, Kind, Subtype
from companion.core.text.echoes import echo_of
from companion.core.text.language import read_toml
from companion.core.text.phrasing import clauses
from companion.core.text.spelling import is_readable
from companion.core.text.utterance import Utterance, phrase, read
from companion.core.understanding import intent_rules
from companion.core.understanding.emotion import Feeling
from companion.core.understanding.follow_ups import follow, in_light_talk, last_exchange, open_call
from companion.core.understanding.relations import names_the_dead, with_relations
from companion.core.understanding.songs import song_in
from companion.core.understanding.topics import offered_in
from companion.core.vocabulary import Emotion, Intent, Provenance

_NARRATES, _LOSS = (phrase(*read_toml("intents/company.toml")[name]) for name in ("narrates", "loss"))
# The model's label for each kind of message: the subtype's name, or the intent's where no subtype fits.
KINDS: dict[str, Kind] = {
    (intent if subtype is Subtype.GENERAL else subtype).value: (intent, subtype)
    for intent, subtypes in SUBTYPES.items()
    for subtype in subtypes
} | {Subtype.AGAIN.value: (Intent.CALMING_STORY, Subtype.AGAIN)}
# Below this, no intent is likely enough to act on.
_UNSURE = 0.3
# A named feeling gives way only to a meaning this clear: "I'm confused, when is my son coming?"
_CLEAR = 0.7
# Below this share of its intent, a subtype's particular wording could be wrong.
_PARTICULAR = 0.35
_INFERRED = {
    Emotion.CONFUSED: Intent.GROUNDING,
    Emotion.SAD: Intent.EMOTIONAL_VALIDATION,
    Emotion.LONELY: Intent.EMOTIONAL_VALIDATION,
    Emotion.FEARFUL: Intent.REASSURANCE,
    Emotion.ANXIOUS: Intent.REASSURANCE,
}
# Even a mild feeling outweighs these: "I'm not happy" is not doing well.
_HOW_THEY_ARE = frozenset({Subtype.DOING_WELL, Subtype.GOOD_NEWS, Subtype.COMPLAINT, Subtype.DISLIKE})
# What a bare answer can be taken for. Not a complaint: "cold" may be about now.
_MISHEARD_ANSWERS = frozenset(
    {
        Subtype.CLOCK,
        Subtype.TIME,
        Subtype.GREETING,
        Subtype.GOOD_NEWS,
        Subtype.ENJOYED,
        Subtype.COMPLIMENT,
        Subtype.QUESTION,
        Subtype.YES,
    }
)
# What a light subtype becomes when the words are not light.
_SOBER = {
    **dict.fromkeys(
        (
            Subtype.GREETING,
            Subtype.DOING_WELL,
            Subtype.GOOD_NEWS,
            Subtype.SMALL_TALK,
            Subtype.COMPLIMENT,
            Subtype.FOLLOW_UP,
        ),
        Subtype.COMPLAINT,
    ),
    Subtype.REMINISCENCE: Subtype.HARD_TIMES,
    Subtype.ENJOYED: Subtype.MISUNDERSTOOD,
}


@dataclass(frozen=True)
class Meaning:
    intent: Intent = Intent.REASSURANCE
    subtype: Subtype = Subtype.GENERAL
    provenance: Provenance = Provenance.DEFAULT
    rule: str = "default"
    # Staff's words, if they are the reply.
    known: Answer | Memory | None = None
    # What they are invited to tell of, such as "your dog".
    about: str = ""


def understand(text: str, beliefs: Sequence[Beliefs], feeling: Feeling, situation: Situation) -> Meaning:
    meaning = _in_its_place(text, beliefs, feeling, situation)
    if open_call(situation) and _is_waiting(meaning):
        return Meaning(Intent.REASSURANCE, Subtype.WAITING, meaning.provenance, meaning.rule)
    return replace(meaning, subtype=Subtype.GENERAL) if meaning.subtype == Subtype.WAITING else meaning


def _in_its_place(text: str, beliefs: Sequence[Beliefs], feeling: Feeling, situation: Situation) -> Meaning:
    """Phrases first, then a named feeling, then meaning; last, what the previous turn makes of it."""
    if not is_readable(text):
        return Meaning(subtype=Subtype.UNCLEAR, rule="unreadable")
    said = with_relations(text, situation.person)
    odds = {KINDS[label]: share for label, share in beliefs[-1]["kind"].items()} if beliefs else {}
    meaning = _alone(said, feeling, odds)
    last = last_exchange(situation)
    if followed := follow(said, (meaning.intent, meaning.subtype), situation):
        topic = offered_in(last.reply, situation.person) if last and followed[0][1] == Subtype.COMFORT_ACCEPTED else ""
        return Meaning(*followed[0], Provenance.PATTERN_MATCH, f"follow-up: {followed[1]}", about=topic)
    # From someone who is frightened or waiting for help, "abide with me" means what it says.
    if not (open_call(situation) or (last and last.distress)) and song_in(read(text)):
        return Meaning(Intent.COMPANIONSHIP, Subtype.SONG, Provenance.PATTERN_MATCH, "the title of a song")
    if last and in_light_talk(last) and not feeling.distress and _goes_on(text, said, meaning):
        return Meaning(Intent.COMPANIONSHIP, Subtype.FOLLOW_UP, Provenance.PATTERN_MATCH, "follow-up: goes on with it")
    if meaning.subtype == Subtype.VISIT and names_the_dead(text, situation.person):
        return Meaning(
            Intent.EMOTIONAL_VALIDATION, Subtype.ABSENT_RELATIVE, meaning.provenance, "asks for someone who died"
        )
    if (feeling.sour or feeling.distress) and meaning.intent is Intent.COMPANIONSHIP and not said.asks:
        return replace(meaning, subtype=_SOBER.get(meaning.subtype, meaning.subtype))
    return meaning


def _goes_on(text: str, said: Utterance, meaning: Meaning) -> bool:
    """In the middle of a tale, "she went to Canada" is not asking where she is, nor "in June" what month it is."""
    guessed = meaning.provenance in (Provenance.MEANING_MATCH, Provenance.DEFAULT)
    if not guessed or said.asks or (meaning.subtype in TELLING and meaning.intent is Intent.COMPANIONSHIP):
        return False
    if meaning.subtype == Subtype.ABSENT_RELATIVE:
        return bool(_NARRATES.match(said.point) and not _LOSS.search(said.plain) and any(clauses(text)))
    return meaning.subtype in _MISHEARD_ANSWERS and bool(echo_of(text))


def _is_waiting(meaning: Meaning) -> bool:
    """Someone who waits for help gets company, and no jokes or small talk. A plain question is still answered."""
    if meaning.subtype in (Subtype.LOST_OBJECT, Subtype.UNCLEAR, Subtype.ARE_YOU_REAL, Subtype.MISTAKEN_IDENTITY):
        return False
    return meaning.intent in (Intent.REASSURANCE, Intent.COMPANIONSHIP) or meaning.subtype == Subtype.QUESTION


def _alone(said: Utterance, feeling: Feeling, odds: dict[Kind, float]) -> Meaning:
    if rule := intent_rules.first_match(said, feeling.emotion):
        return Meaning(rule.intent, rule.subtype or _subtype(rule.intent, odds), Provenance.PATTERN_MATCH, rule.source)
    totals = {intent: sum(share for kind, share in odds.items() if kind[0] is intent) for intent in Intent}
    likeliest = max(totals, key=totals.__getitem__)
    inferred = _INFERRED.get(feeling.emotion) if feeling.is_strong else None
    if inferred and (likeliest in (inferred, Intent.COMPANIONSHIP) or totals[likeliest] < _CLEAR):
        return Meaning(inferred, _subtype(inferred, odds), Provenance.EMOTION_INFERRED, f"emotion: {feeling.emotion}")
    troubled = feeling.distress and feeling.emotion is not Emotion.CONFUSED and not said.asks
    if troubled and likeliest is Intent.COMPANIONSHIP and _subtype(likeliest, odds) in _HOW_THEY_ARE:
        needed = _INFERRED[feeling.emotion]
        return Meaning(needed, _subtype(needed, odds), Provenance.EMOTION_INFERRED, f"emotion: {feeling.emotion}")
    if totals[likeliest] < _UNSURE:
        return Meaning()
    subtype = _subtype(likeliest, odds)
    return Meaning(likeliest, subtype, Provenance.MEANING_MATCH, f"meaning: {subtype} {totals[likeliest]:.2f}")


def _subtype(intent: Intent, odds: dict[Kind, float]) -> Subtype:
    shares = {subtype: share for (owner, subtype), share in odds.items() if owner is intent}
    if not shares:
        return Subtype.GENERAL
    best = max(shares, key=shares.__getitem__)
    if shares[best] >= _PARTICULAR * sum(shares.values()):
        return best
    if intent is Intent.COMPANIONSHIP:
        return (
            best
            if best in (Subtype.REMINISCENCE, Subtype.FOLLOW_UP, Subtype.HARD_TIMES, Subtype.COMPLAINT, Subtype.DISLIKE)
            else Subtype.SMALL_TALK
        )
    return Subtype.GENERAL
