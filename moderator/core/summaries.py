"""How a circle is going, or went, for each resident. For staff alone."""

from dataclasses import dataclass

from companion.core.vocabulary import EngagementLevel
from moderator.core.assessments import Hook
from moderator.core.balance import invitations
from moderator.core.state import Circle, Member


@dataclass(frozen=True)
class Comfort:
    topic: str
    # Whether their next turn was free of distress. None if they did not speak again.
    settled: bool | None


@dataclass(frozen=True)
class Summary:
    key: str
    name: str
    turns: int
    # Of all residents' turns, from 0 to 1.
    share: float
    passes: int
    unanswered: int
    # A level for each turn, oldest first.
    levels: tuple[EngagementLevel, ...]
    confused_turns: int
    distressed_turns: int
    # Each could become a memory, once staff approve it.
    hooks: tuple[Hook, ...]
    comforts: tuple[Comfort, ...]
    # What they spoke of with high engagement, and is not yet a comfort topic.
    suggested_topics: tuple[str, ...]

    @property
    def sentence(self) -> str:
        if not self.turns:
            return f"{self.name} did not speak."
        counts = (
            f"{level} in {self.levels.count(level)}" for level in reversed(EngagementLevel) if level in self.levels
        )
        return f"{self.name} took {self.turns} turn{'s' * (self.turns != 1)}. Engagement was {', '.join(counts)}."


def summarise(circle: Circle) -> tuple[Summary, ...]:
    return tuple(_summary(circle, member) for member in circle.members)


def _summary(circle: Circle, member: Member) -> Summary:
    turns = [line for line in circle.turns if line.speaker == member.key]
    assessed = [line.assessment for line in turns if line.assessment]
    known = " ".join((*member.comfort_topics, *member.private_topics, *member.avoided_topics)).casefold()
    enjoyed = (hook.topic for turn in assessed if turn.engagement.level is EngagementLevel.HIGH for hook in turn.hooks)
    return Summary(
        key=member.key,
        name=member.name,
        turns=len(turns),
        share=len(turns) / max(1, len(circle.turns)),
        passes=sum(line.passed and line.speaker == member.key for line in circle.lines),
        unanswered=invitations(circle, member.key).count("unanswered"),
        levels=tuple(turn.engagement.level for turn in assessed),
        confused_turns=sum(turn.engagement.has_confusion for turn in assessed),
        distressed_turns=sum(turn.engagement.has_distress for turn in assessed),
        hooks=tuple(hook for turn in assessed if not turn.private for hook in turn.hooks),
        comforts=_comforts(circle, member),
        suggested_topics=tuple(dict.fromkeys(topic for topic in enjoyed if topic.casefold() not in known)),
    )


def _comforts(circle: Circle, member: Member) -> tuple[Comfort, ...]:
    offered = []
    for index, line in enumerate(circle.lines):
        if line.move and line.move.comfort_topic and line.move.addressee == member.key:
            later = (then.assessment for then in circle.lines[index:] if then.speaker == member.key)
            after = next(filter(None, later), None)
            offered.append(Comfort(line.move.comfort_topic, not after.private if after else None))
    return tuple(offered)
