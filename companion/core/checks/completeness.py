"""The completeness validator: whether a reply is whole, and has the parts that its contract requires."""

import re

from companion.core.checks.brief import Brief
from companion.core.text.language import read_toml
from companion.core.text.wording import Patterns, Wording, quoted, read, word_list

_PARTS = read_toml("replies/parts.toml")
_SIGNS = {name: Patterns(part["patterns"]) for name, part in _PARTS.items()}
_UNDER_WAY = Patterns(_PARTS["ending"]["unless"])
_UNFINISHED = read_toml("replies/unfinished.toml")
_OFFER = Patterns(_UNFINISHED["offer_of_more"]["patterns"])
_UNDELIVERED = Patterns(_UNFINISHED["undelivered"]["patterns"])
_CLOSED = Patterns(_UNFINISHED["closed"]["patterns"])
_DANGLING = word_list("dangling")
_EMOJI = "\u2600-\u27bf\u2b50\U0001f300-\U0001faff"
_TRAILING = re.compile(f"[\\s\"”’'{_EMOJI}\ufe0f\u200d]")
_STORY_WORDS = 30


def incomplete(reply: Wording, brief: Brief) -> str | None:
    contract = brief.contract
    if not reply.words:
        return "is empty"
    if reason := _broken_off(reply):
        return reason
    if len(reply.sentences) < contract.min_sentences:
        return f"has fewer than {contract.min_sentences} sentences"
    for part in contract.required_parts:
        if reason := _missing(part, reply, brief):
            return reason
    return None


def _broken_off(reply: Wording) -> str | None:
    text = reply.text.strip()
    end = len(text)
    while end and _TRAILING.match(text[end - 1]):
        end -= 1
    body = text[:end]
    # An emoji may stand for the last full stop, but only if the sentence reads as finished without it.
    closed_by_emoji = re.search(f"[{_EMOJI}]", text[end:]) and _CLOSED.found_in(reply.plain_sentences[-1])
    stopped = body.endswith((".", "!", "?")) or (closed_by_emoji and body[-1].isalnum())
    if not stopped or body.endswith(("..", ". .", ",.", "….", "-.", "—.")) or reply.words[-1] in _DANGLING:
        return "stops in the middle of a sentence"
    if text.count('"') % 2 or text.count("“") != text.count("”"):
        return "leaves a quotation open"
    if text[0].islower() or text[0] in ",.;…":
        return "starts in the middle of a sentence"
    if offer := next(_OFFER.matches(reply.plain), None):
        return f"{_UNFINISHED['offer_of_more']['reason']}: {quoted(offer.group())}"
    if promise := next(_UNDELIVERED.matches(reply.plain_sentences[-1]), None):
        return f"{_UNFINISHED['undelivered']['reason']}: {quoted(promise.group())}"
    return None


def _missing(part: str, reply: Wording, brief: Brief) -> str | None:
    first, last = reply.plain_sentences[0], reply.plain_sentences[-1]
    if part == "opening":
        present = not _SIGNS[part].found_in(first)
    elif part == "middle":
        present = len(reply.words) >= _STORY_WORDS and not _SIGNS[part].found_in(reply.plain)
    elif part == "ending":
        present = "?" not in last and _SIGNS[part].found_in(last) and not _UNDER_WAY.found_in(last)
    elif part == "engagement":
        parroted = len(reply.words) > 3 and reply.words == read(brief.message).words
        present = not parroted and not _SIGNS[part].found_in(reply.plain)
    else:
        present = _SIGNS[part].found_in(reply.plain)
    return None if present else _PARTS[part]["reason"]
