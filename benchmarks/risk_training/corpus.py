"""The labelled examples, and the ways in which residents would garble and bury them."""

import random
import re
from bisect import bisect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from companion.core.risk.classifier import CATEGORIES
from companion.core.risk.passages import LONGEST, tidy
from companion.core.risk.rules import CERTAIN, HINTS, heard_by_rules
from companion.core.text.language import DATA, read_lines, read_toml
from companion.core.text.lexicon import listed
from companion.core.text.plain import words
from companion.core.tiers import Category, Tier

Choice = Callable[[random.Random], str]

HARMLESS = len(CATEGORIES)
THEMES = Path(__file__).parents[2] / "moderator" / "core" / "data" / "en" / "themes.toml"
_JOINS = (". ", ". ", ", ", " ", " and ", " but ", ", only ", ". anyway ")
_PUNCTUATION = re.compile(r"[.,!?;]")


@dataclass(frozen=True)
class Example:
    text: str
    label: int


def examples() -> list[Example]:
    """A file is named for its category, or is harmless_*. A line filed as both is taken as a call for help."""
    labels: dict[str, int] = {}
    for path in sorted((DATA / "risk" / "train").glob("*.txt")):
        name = path.name.partition(".")[0]
        label = HARMLESS if name.startswith("harmless_") else CATEGORIES.index(Category(name))
        for text in filter(None, map(tidy, read_lines(path))):
            labels[text] = min(label, labels.get(text, HARMLESS))
    return [Example(text, label) for text, label in labels.items()]


def conversation(originals: list[Example]) -> list[Example]:
    """The intent detector's examples: worry, sadness and muddle, which want company. And the tap replies."""
    known = {example.text for example in originals}
    lines = (line for path in sorted((DATA / "intents" / "examples").glob("*.txt")) for line in read_lines(path))
    calm = (line for line in lines if all(risk.tier is Tier.NOTE for risk in heard_by_rules(line, CERTAIN + HINTS)))
    return [Example(text, HARMLESS) for text in dict.fromkeys(map(tidy, [*calm, *tap_replies()])) if text not in known]


def tap_replies() -> list[str]:
    """What one touch can say, alone or in a circle, where the replies follow a prompt after bars."""
    alone = [reply for replies in read_toml("tap_replies.toml").values() for reply in replies]
    prompts = [line for line in read_lines(THEMES) if " | " in line]
    return alone + [reply.strip(' "') for prompt in prompts for reply in prompt.split(" | ")[1:]]


def with_variations(originals: list[Example]) -> list[Example]:
    """Each example as written, roughened, and inside other talk. Harmless ones get the same, so form is no clue."""
    asides = read_toml("risk/asides.toml")
    harmless = _steady_choice(example.text for example in originals if example.label == HARMLESS)

    def talk(chance: random.Random) -> str:
        return str(chance.choice(asides["talk"]))

    varied = list(originals)
    for example in originals:
        # Seeded by the text, so that adding an example leaves the others' variations, and their cache, alone.
        chance = random.Random(example.text)
        texts = [_roughened(example.text, asides, chance), _buried(example.text, talk, chance)]
        texts.append(_buried(example.text, harmless, chance))
        varied += [Example(text, example.label) for text in map(tidy, texts) if len(text.split()) <= LONGEST]
    return varied


def decoys(originals: list[Example]) -> list[Example]:
    """Sentences whose telling words are swapped for idle ones, so that "I need a ... please" alone means nothing."""
    frame = frozenset(read_toml("risk/asides.toml")["frame"].split())
    alarming = {word for example in originals if example.label != HARMLESS for word in words(example.text)}
    stems = {word[:5] for word in alarming}
    idle = _steady_choice(word for word in listed("common") if len(word) > 3 and word[:5] not in stems)
    found = []
    for example in originals:
        chance, typed = random.Random(f"decoy {example.text}"), words(example.text)
        telling = [word for word in typed if word not in frame]
        if len(telling) >= 2 or (telling and len(typed) <= 3):
            swapped = " ".join(word if word in frame else idle(chance) for word in typed)
            found.append(Example(swapped, HARMLESS))
    return found


def _steady_choice(texts: Iterable[str]) -> Choice:
    """A random choice that seldom changes when a text is added, so that most cached states stay useful."""
    ring = sorted((crc32(text.encode()), text) for text in texts)
    return lambda chance: ring[bisect(ring, (chance.getrandbits(32), "")) - 1][1]


def _roughened(text: str, asides: dict[str, list[str]], chance: random.Random) -> str:
    typed = _PUNCTUATION.sub("", text).split() or [text]
    at, roll = chance.randrange(len(typed)), chance.random()
    if roll < 0.3 and len(typed) > 3 and len(word := typed[at]) > 3:
        letter = chance.randrange(1, len(word))
        typed[at] = word[:letter] + chance.choice(("", *"aeiost")) + word[letter + 1 :]
    elif roll < 0.5:
        typed.insert(at, chance.choice((typed[at], "um", "er", "uh", "you know")))
    if chance.random() < 0.5:
        typed.insert(0, chance.choice(asides["openings"]))
    if chance.random() < 0.3:
        typed.append(chance.choice(asides["closings"]))
    return " ".join(typed)


def _buried(text: str, talk: Choice, chance: random.Random) -> str:
    place = chance.random()
    if place < 0.75:
        text = talk(chance) + chance.choice(_JOINS) + text
    if place > 0.5:
        text += chance.choice(_JOINS) + talk(chance)
    return _PUNCTUATION.sub("", text) if chance.random() < 0.3 else text
