"""The last line: something that each resident shared, or else thanks for coming."""

from collections.abc import Iterator

from moderator.core.affirming import answers
from moderator.core.checking import Checker
from moderator.core.hooks import MENTION, shared_by
from moderator.core.plans import MovePlan
from moderator.core.state import Circle
from moderator.core.vocabulary import Strategy
from moderator.core.voice import Voice, choice_in, listed


def closings(plan: MovePlan, voice: Voice, checker: Checker) -> Iterator[tuple[str, tuple[tuple[str, str], ...]]]:
    """Each wording with the hooks that it uses, the best first."""
    circle = voice.circle
    highlights: list[str] = []
    used: list[tuple[str, str]] = []
    others: list[str] = []
    for member in circle.present:
        fitting = (
            (sentence, phrase)
            for phrase, mention in _offerings(circle, member.key)
            if checker.allows(phrase)
            for sentence in _frames(mention, len(highlights), voice, member.key, phrase)
            if not checker.fault(" ".join([*highlights, sentence]), Strategy.CLOSING)
        )
        if found := next(fitting, None):
            highlights.append(found[0])
            used.append((member.key, found[1]))
        else:
            others.append(voice.name(member.key))
    last = plan.after.assessment if plan.after else None
    upset = answers(plan.after, voice, checker)[:1] if plan.after and last and last.engagement.has_distress else []
    troubled = any(line.assessment and line.assessment.private for line in circle.turns[-2:])
    start = voice.phrases("closing.start")[0]
    for thanks in (*voice.phrases("closing.came", names=listed(others))[:2], ""):
        for end in voice.phrases("closing.gently" if troubled or not circle.turns else "closing.end"):
            yield " ".join(filter(None, (*upset, start, *highlights, thanks, end))), tuple(used)


def _offerings(circle: Circle, key: str) -> Iterator[tuple[str, bool]]:
    """Their hooks, and failing those their choices, each with whether it was only mentioned."""
    yield from ((hook.phrase, hook.sort == MENTION) for hook in shared_by(circle, key))
    for line in circle.turns:
        if line.speaker == key and line.assessment and line.assessment.concern == "choice":
            yield choice_in(line.text), True


def _frames(mention: bool, turn: int, voice: Voice, key: str, phrase: str) -> list[str]:
    frames = voice.phrases("closing.mention" if mention else "closing.highlight", name=voice.name(key), detail=phrase)
    return frames[turn % len(frames) :] + frames[: turn % len(frames)] if frames else []
