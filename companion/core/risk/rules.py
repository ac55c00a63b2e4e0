"""The first layer: a few phrases that are certain, and the home's own. They are what is left if the model fails."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from companion.core.situation import TriggerPhrase
from companion.core.text.language import read_toml
from companion.core.text.plain import fold
from companion.core.text.utterance import Utterance, phrase, read
from companion.core.tiers import Category, Risk, Tier

# A sentence with its closing marks. One longer than `read` takes in is cut into pieces.
_SENTENCE = re.compile(r"[^.!?\n]{1,2000}[.!?]*")
_HELD_KEY = re.compile(r"(?<!\S)(\w)\1{9,}")


@dataclass(frozen=True)
class Rule:
    category: Category
    # It counts only as the whole message.
    is_cry: bool
    pattern: re.Pattern[str]
    example: str

    def risk(self, found: str, tier: Tier | None = None) -> Risk:
        return Risk(tier or self.category.tier, self.category, layer="rule", rule=self.example, score=1, heard=found)


def _as_said(source: str) -> re.Pattern[str]:
    """It may answer a question of Clara's, and a frightened person says it several times over."""
    return phrase(f"(?:(?:yes|no) (?=i |my |call |get ))?(?:{source})(?:(?: please)? (?:{source}))*")


RULES = tuple(
    Rule(Category(category), kind == "cries", _as_said(source), example)
    for category, kinds in read_toml("risk/rules.toml").items()
    for kind, phrases in kinds.items()
    for source, example in phrases
)


# A message is read on arrival, to see whether it must go first, and again when it is stored.
@lru_cache(maxsize=256)
def heard_by_rules(text: str) -> tuple[Risk, ...]:
    whole = read(text).point
    statements = [sentence.point for sentence in _sentences(text) if not sentence.text.endswith("?")]
    return tuple(
        rule.risk(said)
        for rule in RULES
        if (said := next(filter(rule.pattern.fullmatch, [whole] if rule.is_cry else [whole, *statements]), ""))
    )


def heard_without_the_model(text: str) -> list[Risk]:
    """The same phrases wherever they stand. Unable to tell a tale from a call, Clara errs towards paging."""
    plain = _plain(text)
    found = ((rule, rule.pattern.search(plain)) for rule in RULES)
    return [rule.risk(match[0], Tier.CHECK if rule.is_cry else None) for rule, match in found if match]


def plain_emergency(text: str) -> Risk | None:
    """What a rule is certain of. None is never a reason to leave a message unscreened."""
    return next((risk for risk in heard_by_rules(text) if risk.tier is Tier.IMMEDIATE), None)


def heard_by_home(text: str, triggers: Iterable[TriggerPhrase]) -> list[Risk]:
    """A home's own phrases are plain words, never patterns, and nothing excuses them."""
    found = []
    for trigger in triggers:
        wanted = _plain(trigger.phrase)
        # Symbols, and scripts with no space between words, are looked for anywhere.
        loose = not fold(trigger.phrase).isascii() and fold(trigger.phrase) in fold(text)
        if loose or (wanted and f" {wanted} " in f" {_plain(text)} "):
            tier, said = trigger.category.tier, trigger.phrase
            found.append(Risk(tier, trigger.category, layer="home_phrase", rule=said, score=1, heard=said))
    return found


@lru_cache(maxsize=256)
def _plain(text: str) -> str:
    return " ".join(filter(None, (sentence.plain for sentence in _sentences(text))))


def _sentences(text: str) -> list[Utterance]:
    return [read(sentence) for sentence in _SENTENCE.findall(_HELD_KEY.sub(".", text))]
