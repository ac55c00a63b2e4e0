"""Staff's own words: whether Clara may say them, and what she puts around them."""

from dataclasses import replace

from companion.core.checks.brief import Brief
from companion.core.checks.contracts import Contract
from companion.core.checks.review import review
from companion.core.replies.placeholders import fill
from companion.core.situation import Answer, Memory, Situation
from companion.core.text.language import read_toml
from companion.core.text.plain import fold, sentences
from companion.core.text.utterance import phrase, read
from companion.core.understanding.follow_ups import open_call
from companion.core.understanding.gist import gist_of
from companion.core.understanding.relations import names_the_dead

_WORDING = read_toml("knowing/wording.toml")
_FLEETING = phrase(*_WORDING["fleeting"])
_STAFF_VISIT = "A carer is coming."
_CONTRACT = Contract("vouched", max_sentences=6, max_words=90)
_WRAPPED = replace(_CONTRACT, max_sentences=8, max_words=110)


def fault(text: str, situation: Situation) -> str | None:
    """Why Clara may not say this. Staff vouch for its facts, so it may state times, places and visits."""
    for sentence in sentences(text):
        gist = gist_of(read(sentence).plain, ())
        promised = gist.particulars & {"visit", "collect"} and not (gist.past or gist.denied)
        if promised and names_the_dead(sentence, situation.person):
            return "promises a visit from someone who has died"
    return review(text, _brief(_CONTRACT, text, situation))


def fleeting_word(text: str) -> str:
    """The first word in the text that will not stay true, such as "today", or ""."""
    found = _FLEETING.search(fold(text))
    return found[0] if found else ""


def worded(known: Answer | Memory, situation: Situation) -> str:
    """Staff's words unchanged, with different words of Clara's around them each time that they are said."""
    frames: list[str] = _WORDING[known.kind]
    name = situation.person.preferred_name
    facts = {"words": known.text} | ({"name": name} if name and name not in known.text else {})
    start = sum(turn.entry_key == known.key for turn in situation.history) % len(frames)
    last = next((turn.reply for turn in reversed(situation.history) if turn.entry_key == known.key), "")
    for frame in frames[start:] + frames[:start]:
        text = fill(frame, facts)
        if text and text != last and not review(text, _brief(_WRAPPED, known.text, situation)):
            return text
    return known.text


def _brief(contract: Contract, text: str, situation: Situation) -> Brief:
    # Staff may promise a visit ("The doctor will see you on Friday"). While a call is open that is not allowed, because
    # the resident could take it as news of the call.
    return Brief(contract, situation, facts=(text,) if open_call(situation) else (text, _STAFF_VISIT))
