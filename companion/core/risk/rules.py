"""The first layer: phrases that are certain, kept as data."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from companion.core.risk.harmless import Doubt, doubt, without_idioms
from companion.core.risk.patterns import spaced, whole_words
from companion.core.situation import TriggerPhrase
from companion.core.text.language import read_toml
from companion.core.text.plain import fold
from companion.core.text.spelling import normalise
from companion.core.tiers import SAFEGUARDING, Category, Risk, Tier

CERTAIN = ("immediate", "dangers", "soon", "notes", "languages")
HINTS = ("hints",)


@dataclass(frozen=True)
class Rule:
    name: str
    category: Category
    tier: Tier
    pattern: re.Pattern[str]
    example: str
    medical: bool
    # Nothing excuses it.
    always: bool
    # The form of the message that it reads.
    reads: str


@cache
def rules(files: tuple[str, ...]) -> tuple[Rule, ...]:
    return tuple(
        _rule(Category(category), name, entry, hint=file in HINTS)
        for file in files
        for category, entries in read_toml(f"risk/rules/{file}.toml").items()
        for name, entry in entries.items()
    )


def _rule(category: Category, name: str, entry: dict[str, Any], hint: bool) -> Rule:
    reads = "folded" if entry.get("anywhere") else "typed" if entry.get("as_typed") else "repaired"
    return Rule(
        name=f"{category}.{name}",
        category=category,
        tier=Tier.CHECK if hint or entry.get("ask") else category.tier,
        pattern=re.compile(fold(entry["match"])) if reads == "folded" else whole_words(entry["match"]),
        example=entry["example"],
        medical=entry.get("medical", False),
        always=entry.get("always", reads != "repaired"),
        reads=reads,
    )


def heard_by_rules(text: str, files: tuple[str, ...] = CERTAIN) -> list[Risk]:
    """What each rule makes of the whole text, however long it is."""
    return list(_heard(text, files))


# A message is read on arrival, to see whether it must go first, and again when it is screened.
@lru_cache(maxsize=256)
def _heard(text: str, files: tuple[str, ...]) -> tuple[Risk, ...]:
    folded = fold(text)
    # A new line ends a sentence, which folding would hide.
    repaired = without_idioms(spaced(normalise(text.replace("\n", " . "))))
    forms = {"folded": folded, "typed": spaced(folded), "repaired": repaired}
    return tuple(risk for rule in rules(files) if (risk := _apply(rule, forms[rule.reads])))


def _apply(rule: Rule, text: str) -> Risk | None:
    unclear = None
    for found in rule.pattern.finditer(text):
        verdict = Doubt.NONE if rule.always else doubt(text, *found.span())
        if verdict is Doubt.HARMLESS:
            continue
        # Being hit or robbed last week matters as much as today.
        if verdict is Doubt.NONE or rule.category in SAFEGUARDING or rule.tier is Tier.NOTE:
            return Risk(rule.tier, rule.category, rule.medical, "rule", rule.name, 1.0, found[0].strip())
        unclear = Risk(Tier.CHECK, rule.category, False, "rule", f"{rule.name} (unclear tense)", 0.5, found[0].strip())
    return unclear


def heard_by_home(text: str, triggers: Iterable[TriggerPhrase]) -> list[Risk]:
    """A home's own phrases are plain words, never patterns, and nothing excuses them."""
    found, message = [], None
    for trigger in triggers:
        message = message or _bare_words(text)
        phrase = _bare_words(trigger.phrase)
        # Symbols, and scripts with no space between words, are looked for anywhere.
        loose = not fold(trigger.phrase).isascii() and fold(trigger.phrase) in fold(text)
        if loose or (phrase.strip() and phrase in message):
            category = trigger.category
            found.append(Risk(category.tier, category, False, "home_phrase", trigger.phrase, 1.0, trigger.phrase))
    return found


def _bare_words(text: str) -> str:
    return " " + " ".join(word for word in spaced(normalise(text)).split() if word not in ".,?") + " "
