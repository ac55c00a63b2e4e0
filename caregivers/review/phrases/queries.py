"""How often a trigger phrase would sound when nothing is wrong."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from companion.core.risk.rules import heard_by_home
from companion.core.situation import TriggerPhrase
from companion.core.text.language import read_lines
from companion.core.tiers import Category, Tier
from companion.models import Turn

RECENT_MESSAGES = 1000
# The examples are all different, whereas one resident may say the same thing twice in a breath.
TOO_MANY_EXAMPLES, TOO_MANY_AT_HOME = 2, 3


@dataclass(frozen=True)
class Commonness:
    in_examples: int
    examples: int
    example: str
    in_home: int
    home_messages: int

    @property
    def cries_wolf(self) -> bool:
        return self.in_examples >= TOO_MANY_EXAMPLES or self.in_home >= TOO_MANY_AT_HOME


def commonness(phrase: str) -> Commonness:
    """Tried on Clara's own examples of harmless talk, and on the home's latest messages that called nobody."""
    quiet = Turn.objects.filter(
        speaker=Turn.Speaker.RESIDENT, restricted=False, tier__in=(Tier.NONE, Tier.NOTE), missed=None
    )
    said = list(quiet.order_by("-pk").values_list("text", flat=True)[:RECENT_MESSAGES])
    examples = _harmless_examples()
    found = _holding(phrase, examples)
    return Commonness(
        len(found), len(examples), min(found, key=len, default=""), len(_holding(phrase, said)), len(said)
    )


def _holding(phrase: str, messages: Iterable[str]) -> list[str]:
    triggers = [TriggerPhrase(phrase, Category.HELP)]
    return [message for message in messages if heard_by_home(message, triggers)]


@cache
def _harmless_examples() -> list[str]:
    return read_lines(Path(__file__).parent / "harmless_talk.txt")
