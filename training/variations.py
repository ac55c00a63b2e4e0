"""The ways in which residents garble, split and bury what they say. Harmless lines get the same, so form is no clue."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from companion.core.tiers import SAFEGUARDING, Category, Tier
from training.labels import Example, Labels, read_labels

_PUNCTUATION = re.compile(r"[.,!?;:]")
_FILLERS = ("um", "er", "uh", "you know", "oh", "well", "like")
_OPENINGS = ("oh", "well", "hello", "clara", "oh dear", "listen", "excuse me", "you see", "do you know", "um")
_CLOSINGS = ("dear", "love", "you know", "clara", "you see", "pet", "honey")
_JOINS = (". ", ". ", ", ", " ", ". anyway ", ". oh and ")
# Shares of the lines, drawn afresh in each epoch.
UNPUNCTUATED, MISTYPED, HALTING, ADDRESSED, AFTER_OTHER_TALK, SPLIT, BURIED = 0.4, 0.12, 0.08, 0.06, 0.14, 0.04, 0.1
WITH_ANOTHER_CALL = 0.04
# Of the lines that are buried.
IN_A_LONG_TALE = 0.12
# In characters. A line this short is learnt twice an epoch.
BRIEF = 20
GIBBERISH_LINES = 120
_KEY_ROWS = ("qwertyuiop", "asdfghjkl;", "zxcvbnm,.", "1234567890")


def varied(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """One epoch: every line once, and a few of them again in two messages or inside other talk."""
    talk = [one.text for one in examples if one.is_harmless and len(one.text) < 120]
    tales = [one.text for one in examples if one.is_harmless and 120 <= len(one.text) < 400]
    calls = [one for one in examples if one.is_call and not one.before and len(one.text) < 60 and one.text.isascii()]
    anything = [one.text for one in examples if "standing" in one.labels]
    yield from (Example(_gibberish(chance), read_labels("chat answer:unclear")) for _ in range(GIBBERISH_LINES))
    for example in examples:
        if "reply" in example.labels:
            yield example
            continue
        before = example.before or (chance.choice(anything) if chance.random() < AFTER_OTHER_TALK else "")
        yield replace(example, text=_roughened(example.text, chance), before=before)
        words = example.text.split()
        if len(example.text) <= BRIEF:
            # These cost little, and have no neighbours to be learnt from.
            yield example
        if example.before or not (example.is_call or example.is_harmless) or len(words) > 30:
            continue
        if len(words) >= 5 and chance.random() < SPLIT:
            cut = chance.randint(2, len(words) // 2 + 1)
            yield Example(" ".join(words[cut:]), _of_risk(example), " ".join(words[:cut]))
        if len(words) >= 3 and chance.random() < BURIED:
            around = tales if chance.random() < IN_A_LONG_TALE else talk
            yield Example(_roughened(_buried(example.text, around, chance), chance), _of_risk(example, buried=True))
        discloses = example.labels.get("safeguarding") != {"none"}
        if example.is_call and len(words) <= 14 and chance.random() < WITH_ANOTHER_CALL * (8 if discloses else 1):
            yield _two_calls(chance.sample([example, chance.choice(calls)], 2), chance)


def _two_calls(calls: Sequence[Example], chance: random.Random) -> Example:
    """The more urgent is what the message is about, and a disclosure in either is still a disclosure."""
    about = frozenset(name for one in calls for name in one.labels["about"])
    urgent = frozenset(name for name in about if Category(name).tier is Tier.IMMEDIATE)
    labels = {"about": urgent or about, "safeguarding": about & SAFEGUARDING or frozenset(["none"])}
    text = chance.choice((" and ", ", ", ". ")).join(one.text.rstrip(".") for one in calls)
    return Example(_roughened(text, chance), read_labels("now") | labels)


def _of_risk(example: Example, buried: bool = False) -> Labels:
    """The feeling and the intent of a line do not survive being cut or joined. Whether someone is needed does."""
    labels = {
        output: right for output, right in example.labels.items() if output in ("standing", "about", "safeguarding")
    }
    return read_labels("harmless") if buried and example.is_harmless else labels


def _buried(text: str, talk: Sequence[str], chance: random.Random) -> str:
    place = chance.random()
    if place < 0.75:
        text = chance.choice(talk).rstrip(".") + chance.choice(_JOINS) + text
    if place > 0.5:
        text = text.rstrip(".") + chance.choice(_JOINS) + chance.choice(talk)
    return text


def _roughened(text: str, chance: random.Random) -> str:
    if chance.random() < UNPUNCTUATED:
        text = _PUNCTUATION.sub("", text) or text
        text = text.replace("'", "") if chance.random() < 0.25 else text
    elif text[-1].isalpha() and chance.random() < 0.4:
        text += chance.choice("...!")
    words = text.split() or [text]
    if not text.isascii():
        return text
    at = chance.randrange(len(words))
    if len(words[at]) > 3 and chance.random() < MISTYPED * 2:
        words[at] = _mistyped(words[at], chance)
    if chance.random() < HALTING:
        at = chance.randrange(len(words))
        words.insert(at, chance.choice((words[at], f"{words[at][:2]}-", chance.choice(_FILLERS))))
    if chance.random() < ADDRESSED:
        words = [chance.choice(_OPENINGS), *words] if chance.random() < 0.6 else [*words, chance.choice(_CLOSINGS)]
    return " ".join(words)


def _gibberish(chance: random.Random) -> str:
    """A stuck key, or a hand resting on the keys."""
    row = chance.choice(_KEY_ROWS)
    if chance.random() < 0.3:
        return chance.choice(row) * chance.choice((6, 20, 80, 400))
    return " ".join("".join(chance.choices(row, k=chance.randint(3, 9))) for _ in range(chance.randint(1, 4)))


def _mistyped(word: str, chance: random.Random) -> str:
    at = chance.randrange(1, len(word) - 1)
    start, letter, following, rest = word[:at], word[at], word[at + 1], word[at + 2 :]
    slips = (following, following + letter, letter * 2 + following, chance.choice("aeiostnr") + following)
    return start + chance.choice(slips) + rest
