"""Showing that a remark was heard: one sentence that says back part of it, before the rest of the reply."""

from companion.core.entry import Entry
from companion.core.replies.choice import Choice, Chooser
from companion.core.replies.frames import frames, kind_of
from companion.core.replies.shortlists import Shortlist
from companion.core.replies.small_talk import looks_back
from companion.core.subtypes import Subtype
from companion.core.text.details import Detail, Sort
from companion.core.text.echoes import echo_of, is_a_long_time
from companion.core.text.language import read_toml
from companion.core.text.phrasing import clauses
from companion.core.text.utterance import phrase
from companion.core.understanding.follow_ups import in_light_talk, this_conversation
from companion.core.understanding.hooks import TOLD, sayable
from companion.core.vocabulary import EngagementLevel

_DATA = read_toml("intents/company.toml")
_ASKS_TO_BE_TOLD, _OF_THEMSELVES = phrase(*_DATA["asks_to_be_told"]), phrase(*_DATA["of_themselves"])
_LATELY = phrase(*_DATA["lately"])
_QUESTIONS = {
    EngagementLevel.LOW: Subtype.SIMPLE_QUESTION,
    EngagementLevel.MEDIUM: Subtype.OPEN_QUESTION,
    EngagementLevel.HIGH: Subtype.DEEP_QUESTION,
}
# How close in meaning a remark must be to a short answer. Sharing a subject is not enough: "white satin" is about
# clothes, but a line about hats is no reply to it.
_LEAST_CLOSENESS = 0.2
# The most words that may follow the sentence which says the resident's words back.
_MOST_WORDS = {EngagementLevel.LOW: 14, EngagementLevel.MEDIUM: 20, EngagementLevel.HIGH: 24}


def affirmed(chooser: Chooser) -> Choice | None:
    """A reply that opens by showing that the resident's remark was heard, or None if the usual reply is better."""
    earlier = this_conversation(chooser.situation)
    last_reply = earlier[-1].reply if earlier else ""
    answering = earlier and in_light_talk(earlier[-1]) and earlier[-1].subtype not in (Subtype.BORED, Subtype.LETS_TALK)
    if answering and (echo := echo_of(chooser.brief.message)):
        return None if last_reply.casefold().startswith(echo.casefold()) else _echoed(echo, chooser)
    for detail in sayable(chooser.brief.message)[:1]:
        # When a resident tells a story again, Clara does not say the same detail back a second time.
        if not any(f" {detail.phrase}".casefold() in f" {turn.reply}".casefold() for turn in earlier):
            return _said_back(detail, chooser)
    return None if "?" in last_reply else _drawn_out(chooser)


def _echoed(echo: str, chooser: Chooser) -> Choice | None:
    """Says a short answer back ("Two sugars."), and adds a remark on the subject or a nod."""
    leads = frames(chooser.entries, Subtype.ECHO, "long_time" if is_a_long_time(echo) else "")
    # No question on the subject is asked, because it may be the very one that the resident has just answered.
    remarks = [
        Shortlist([entry for entry in one.entries if chooser.closeness(entry) >= _LEAST_CLOSENESS])
        for one in _on_subject(chooser, may_ask=False)
    ]
    nods = Shortlist(frames(chooser.entries, Subtype.NOD))
    return chooser.first_with_lead([lead for lead in leads if lead.mood] or leads, echo, [*remarks, nods])


def _said_back(detail: Detail, chooser: Chooser) -> Choice | None:
    """Says a detail of the message back, and adds a remark on its subject or a question."""
    slight = detail.sort not in TOLD and not detail.phrase.startswith("your ") and detail.phrase.islower()
    has_a_line = any(entry.theme for one in chooser.shortlists for entry in one.entries)
    # A slight detail is not said back if it is one word, such as "tea", whose subject has an entry of its own, or if
    # the resident mentioned it in passing and was not speaking of themselves.
    if slight and ((has_a_line and " " not in detail.phrase) or not _OF_THEMSELVES.match(chooser.said.point)):
        return None
    mood = "person" if detail.sort is Sort.PERSON else _when(chooser, detail.sort is Sort.FOOD)
    # Someone who has spoken of their own sister gets a question, not a remark about sisters in general.
    remarks = [] if slight or mood in ("person", "lately") else _on_subject(chooser, past=mood == "past")
    leads = frames(chooser.entries, Subtype.AFFIRMATION, kind_of(detail))
    return chooser.first_with_lead(leads, detail.phrase, [*remarks, _questions(chooser, mood)])


def _drawn_out(chooser: Chooser) -> Choice | None:
    """Asks to hear more, when the resident speaks of their past with no detail to say back and no new subject."""
    said = chooser.said
    told = said.point.startswith(("i ", "we ")) and looks_back(said) and any(clauses(chooser.brief.message))
    if not told or any(entry.mood == "past" for one in chooser.shortlists for entry in one.entries):
        return None
    return chooser.first_with_lead(frames(chooser.entries, Subtype.INTEREST), "", [_questions(chooser, _when(chooser))])


def _when(chooser: Chooser, fleeting: bool = False) -> str:
    """The mood of question that suits the message, so that this morning's walk is not asked about as "those days"."""
    if not looks_back(chooser.said):
        return "any"
    return "lately" if fleeting or _LATELY.search(chooser.said.plain) else "past"


def _questions(chooser: Chooser, mood: str) -> Shortlist:
    return Shortlist(frames(chooser.entries, _QUESTIONS[chooser.level], mood))


def _on_subject(chooser: Chooser, past: bool = False, may_ask: bool = True) -> list[Shortlist]:
    """The entries on the message's subject that are short enough to follow an opening sentence."""

    def fits(entry: Entry) -> bool:
        brief = len(entry.text.split()) <= _MOST_WORDS[chooser.level]
        timely = (entry.mood == "past" or not past) and (may_ask or "?" not in entry.text)
        return bool(entry.theme) and brief and timely and not _ASKS_TO_BE_TOLD.search(entry.text.casefold())

    groups = ([entry for entry in one.entries if fits(entry)] for one in chooser.shortlists)
    return [Shortlist(group) for group in groups if group]
