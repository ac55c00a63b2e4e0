"""The phrases that settle an intent outright, in priority order."""

import re
from dataclasses import dataclass

from companion.core.subtypes import Subtype
from companion.core.text.language import read_toml
from companion.core.text.utterance import Utterance, phrase
from companion.core.vocabulary import Emotion, Intent


@dataclass(frozen=True)
class Rule:
    intent: Intent
    # Empty where the phrase settles only the intent.
    subtype: Subtype
    source: str
    example: str
    pattern: re.Pattern[str]
    unless: re.Pattern[str] | None
    # The phrase counts only when nothing else is said.
    alone: bool
    not_when: frozenset[Emotion]

    def matches(self, said: Utterance, emotion: Emotion) -> bool:
        if emotion in self.not_when or (self.unless and self.unless.search(said.plain)):
            return False
        if self.alone:
            return bool(self.pattern.fullmatch(said.point) or self.pattern.fullmatch(said.plain))
        return bool(self.pattern.search(said.plain))


RULES = tuple(
    Rule(
        Intent(group["intent"]),
        Subtype(group.get("subtype", "")),
        source,
        example,
        phrase(source),
        phrase(*group["unless"]) if "unless" in group else None,
        group.get("alone", False),
        frozenset(map(Emotion, group.get("not_when", ()))),
    )
    for group in read_toml("intents/phrases.toml")["group"]
    for source, example in group["phrases"]
)


def first_match(said: Utterance, emotion: Emotion) -> Rule | None:
    return next((rule for rule in RULES if rule.matches(said, emotion)), None)
