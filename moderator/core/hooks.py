"""Moments worth coming back to."""

import re
from collections.abc import Iterable

from companion.core.text.details import Detail, Sort
from companion.core.text.phrasing import GRAMMAR
from companion.core.text.plain import fold
from moderator.core.assessments import SHORT_WORDS, Hook
from moderator.core.state import Circle
from moderator.core.vocabulary import HookType, Role

# The sort of a hook that was only named, as in a tapped answer.
MENTION = "mention"
HOOKS_A_TURN = 4
# Lines that must pass before a hook is worth coming back to.
_AGE = 2


def hooks_from(details: Iterable[Detail], length: int, strong_feeling: re.Pattern[str]) -> tuple[Hook, ...]:
    hooks = []
    for detail in details:
        named = length < SHORT_WORDS and detail.sort not in (
            Sort.SENSE,
            Sort.PERSON,
            Sort.STORY,
            Sort.JOB,
            Sort.ACTIVITY,
        )
        named = named or length == 1
        kind = _type(detail, bool(strong_feeling.search(fold(detail.span))))
        hooks.append(Hook(kind, detail.span, detail.phrase, detail.topic, MENTION if named else detail.sort.value))
    return tuple(preferred(hooks)[:HOOKS_A_TURN])


def _type(detail: Detail, felt: bool) -> HookType:
    if detail.sort is Sort.PERSON:
        return HookType.NAMED_PERSON
    if detail.sort in (Sort.ACTIVITY, Sort.STORY, Sort.JOB):
        return HookType.PERSONAL_STORY
    if detail.sort is Sort.SENSE or GRAMMAR["sensory"] & set(detail.phrase.split()):
        return HookType.SENSORY_DETAIL
    if felt:
        return HookType.STRONG_EMOTION
    return HookType.SENSORY_DETAIL if detail.sort in (Sort.FOOD, Sort.PLANT, Sort.MUSIC) else HookType.PERSONAL_STORY


def preferred(hooks: Iterable[Hook]) -> list[Hook]:
    """Stories, then senses, people and feelings, the fullest first. A thing merely named is no story."""

    def place(hook: Hook) -> tuple[bool, int, int]:
        told = hook.sort in (Sort.ACTIVITY, Sort.STORY, Sort.JOB) or hook.type is not HookType.PERSONAL_STORY
        return hook.sort == MENTION, list(HookType).index(hook.type) * 2 if told else 3, -len(hook.phrase.split())

    return sorted(hooks, key=place)


def shared_by(circle: Circle, key: str, until: int | None = None) -> list[Hook]:
    """A resident's hooks that can be said back, the best first."""
    turns = (line.assessment for line in circle.lines[:until] if line.speaker == key and line.assessment)
    return preferred(hook for turn in turns if not turn.private for hook in turn.hooks if hook.phrase)


def unused(circle: Circle, key: str, age: int = _AGE) -> list[Hook]:
    """Earlier hooks that have not been come back to. Each gets one return before the closing, so two at most."""
    used = {use for line in circle.lines if line.move for use in line.move.hooks_used}
    said = [fold(line.text) for line in circle.lines if line.role is not Role.RESIDENT]
    hooks = [hook for hook in shared_by(circle, key, -age) if hook.sort != MENTION]
    spent = {hook.content for hook in hooks if (key, hook.phrase) in used}
    return [
        hook
        for hook in hooks
        if hook.content not in spent
        and sum(fold(hook.phrase) in text for text in said) < 2
        and not any(fold(hook.phrase) in text for text in said[-1:])
    ]
