"""Sentences of Clara's, fit and unfit, from corpus/replies and the starter bank."""

import random
from collections.abc import Iterator

from companion.core.checks.contracts import CONTRACTS
from companion.core.checks.opinion import FAULTS, KINDS, bare
from companion.core.replies.bank import starter_entries
from companion.core.replies.placeholders import without_name
from companion.core.subtypes import note_for
from companion.core.text.language import read_lines
from companion.core.text.plain import sentences
from training.labels import CORPUS, Example

EXAMPLES = CORPUS / "replies"
_JOINS = (", and ", ", but ", ", so ")
_REFERRALS = ("do ask the nurse.", "a carer can help.", "let the staff know.", "we can talk about it.")
# The share of sentences that are also learnt beside kind words.
_PADDED = 0.2


def reply_examples() -> Iterator[Example]:
    """A fault stays a fault beside kind words, as it would stand in a reply. Fit sentences are joined too."""
    kinds = _sentences()
    kind_words = [bare(line) for line in read_lines(EXAMPLES / "fit.txt") if len(line.split()) <= 8]
    for text, kind in kinds.items():
        labels, chance = {"reply": frozenset([kind])}, random.Random(text)
        yield Example(text, labels)
        if (kind in FAULTS or kind == "fit") and chance.random() < _PADDED:
            other, join = chance.choice(chance.choice((kind_words, _REFERRALS))), chance.choice(_JOINS)
            yield Example(chance.choice((other[:-1] + join + text, text[:-1] + join + other)), labels)


def _sentences() -> dict[str, str]:
    """Each sentence with its kind."""
    found = _from_bank()
    for story in read_lines(EXAMPLES / "stories.txt"):
        found |= _from_story(story)
    for kind in KINDS:
        paths = [EXAMPLES / f"{kind}.txt", *sorted((EXAMPLES / kind).glob("*.txt"))]
        for line in (line for path in paths for line in read_lines(path)):
            sentence, _, twin = line.partition(" | ")
            found[bare(sentence)] = kind
            if twin:
                found[bare(twin)] = "midway" if kind == "upsetting" else "fit"
    return found


def _from_bank() -> dict[str, str]:
    found: dict[str, str] = {}
    for entry in starter_entries():
        said = [bare(sentence) for sentence in sentences(without_name(entry.text))]
        if CONTRACTS[entry.intent].is_story:
            found |= _from_story(without_name(entry.text))
        # Entries with placeholders, or that speak of a note, are true only where the facts say so.
        elif "{" not in without_name(entry.text):
            noted = note_for(entry.intent, entry.subtype)
            found |= dict.fromkeys(said[:1] if noted else said, "fit")
    return found


def _from_story(story: str) -> dict[str, str]:
    """The last sentence but one is left out, because it may well be at rest already."""
    said = [bare(sentence) for sentence in sentences(story)]
    return dict.fromkeys(said[:-2], "midway") | {said[-1]: "ending"}
