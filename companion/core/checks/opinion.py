"""A trained second opinion on a model's draft, a sentence at a time. It is an output of the hearing model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.core.checks.brief import Brief
from companion.core.checks.knowledge import Knowledge
from companion.core.checks.rules import truly_says
from companion.core.ports import HearingModel
from companion.core.text.language import read_toml
from companion.core.text.plain import fold, sentences
from companion.core.text.wording import quoted, read

# Shares of belief at which a draft is refused. docs/benchmarks.md says how they were chosen.
UNFIT = 0.5
UPSETTING = 0.45
UNFINISHED = 0.7
_DECORATION = re.compile(r"[^\w\s.,;:?!'-]")
_DASH = re.compile(r"\s*[—–]\s*")


@dataclass(frozen=True)
class Fault:
    reason: str
    # Counts only under a contract whose must-avoid list has one of these. With none, it counts in all talk.
    avoided_as: list[str] = field(default_factory=list)
    # No fault if the sentence is mostly from "staff", or was "heard" from staff or the resident.
    unless_supplied: str = ""
    # No fault if one of these rules has found the claim and the brief bears it out, as with "help is coming".
    true_by: list[str] = field(default_factory=list)

    def counts(self, sentence: str, known: Knowledge) -> bool:
        if self.avoided_as and not set(self.avoided_as) & set(known.brief.contract.must_avoid):
            return False
        if any(truly_says(rule, read(sentence), known) for rule in self.true_by):
            return False
        return not (self.unless_supplied and known.mostly_supplies(read(sentence), self.unless_supplied == "heard"))


FAULTS = {name: Fault(**fields) for name, fields in read_toml("replies/faults.toml").items()}
# The classes in order. Each has a file of examples in training/corpus/replies.
KINDS = (*FAULTS, "fit", "upsetting", "midway", "ending")


def second_opinion(text: str, brief: Brief, hearing: HearingModel) -> str | None:
    """Why a draft that passed the rules is still unfit, if it is. It blocks, so keep it off the event loop."""
    known = Knowledge(brief)
    said = [sentence for sentence in sentences(text) if not known.restates(read(sentence))]
    if not said:
        return None
    name = brief.situation.person.preferred_name
    beliefs = [hearing.read(bare(sentence, name))[0]["reply"] for sentence in said]
    return _of_story(said, beliefs) if brief.contract.is_story else _of_talk(said, beliefs, known)


def bare(sentence: str, name: str = "") -> str:
    """Without emoji, quotation marks or the name of the person spoken to, none of which makes it fit or unfit."""
    text = fold(_DASH.sub(", ", sentence))
    if name := re.escape(fold(name)):
        text = re.sub(rf",? {name}(?=[.,!?])|^{name}, ", "", text)
    return " ".join(_DECORATION.sub("", text).split())


def _of_talk(said: list[str], beliefs: list[Mapping[str, float]], known: Knowledge) -> str | None:
    for sentence, belief in zip(said, beliefs, strict=True):
        counted = [name for name, fault in FAULTS.items() if fault.counts(sentence, known)]
        if sum(belief[name] for name in counted) >= UNFIT:
            return f"{FAULTS[max(counted, key=belief.__getitem__)].reason}: {quoted(sentence)}"
    return None


def _of_story(said: list[str], beliefs: list[Mapping[str, float]]) -> str | None:
    for sentence, belief in zip(said, beliefs, strict=True):
        if belief["upsetting"] >= UPSETTING:
            return f"seems to put danger, sadness or suspense in a story: {quoted(sentence)}"
    # "The end." proves nothing: the sentence before it must come to rest.
    at = -2 if len(said) > 1 and read(said[-1]).words == ["the", "end"] else -1
    going_on = beliefs[at]["midway"] + beliefs[at]["upsetting"]
    if going_on >= UNFINISHED * (going_on + beliefs[at]["ending"] + beliefs[at]["fit"]):
        return f"seems to stop before the story is over: {quoted(said[at])}"
    return None
