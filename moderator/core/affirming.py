"""The first words of a line: an answer to what has just been said."""

from companion.core.text.plain import words
from companion.core.vocabulary import EngagementLevel
from moderator.core.assessments import Assessment
from moderator.core.balance import asked_by
from moderator.core.checking import Checker
from moderator.core.hooks import MENTION, shared_by
from moderator.core.plans import MovePlan
from moderator.core.state import Contribution
from moderator.core.vocabulary import Role, Strategy
from moderator.core.voice import Voice, choice_in, listed


def leads(plan: MovePlan, voice: Voice, checker: Checker) -> list[str]:
    """The best first. The last is always empty, so that a question can stand alone."""
    if plan.strategy is Strategy.OPENING:
        return [*_welcomes(voice, checker), ""]
    found = answers(plan.after, voice, checker, plan.speaker) if plan.after else _after_silence(plan, voice)
    if plan.strategy is Strategy.SYNTHESIS:
        topics = (hook.topic for one in voice.circle.members for hook in shared_by(voice.circle, one.key)[:3])
        threads = voice.shuffled({topic for topic in topics if topic and checker.allows(topic)})[:3]
        drawn = voice.phrases("lead.threads", topics=listed(threads)) or voice.phrases("lead.nearly_over")
        found = [f"{first} {drawn[0]}".strip() for first in (*found[:2], "")]
    return [*found[:4], ""]


def answers(line: Contribution, voice: Voice, checker: Checker, companion: str = "") -> list[str]:
    name, turn = voice.name(line.speaker), line.assessment or Assessment()
    if line.passed or turn.concern == "pass":
        return voice.phrases("lead.pass", name=name)
    if turn.engagement.has_distress:
        return voice.phrases(f"upset.{turn.concern}", name=name) or voice.phrases("upset.any", name=name)
    if asked_by(voice.circle, line):
        return voice.phrases("lead.asks_another", name=name)
    to_ai = turn.concern == "question" and {"you", "your"} & set(words(line.text))
    if (to_ai or (companion and turn.concern == "are_you_real")) and not turn.engagement.has_confusion:
        return voice.phrases("lead.companion_asked", name=name)
    if turn.engagement.has_confusion or turn.engagement.clarity <= 0.2:
        kind = "lost" if turn.concern == "lost" else "confused"
        return voice.phrases(f"lead.{kind}", name=name)
    if turn.concern == "choice" and (choice := choice_in(line.text)) and checker.allows(choice):
        return voice.phrases("lead.choice", name=name, detail=choice)
    specific = [
        phrase
        for hook in [hook for hook in turn.hooks if _worth_saying(hook.phrase, voice, checker)][:2]
        for phrase in voice.phrases(f"lead.{_kind(hook.sort, hook.phrase, turn)}", name=name, detail=hook.phrase)[:2]
    ]
    concerned = voice.phrases(f"lead.{turn.concern}", name=name) if turn.concern != "choice" else []
    plainly = "warm" if turn.engagement.level is EngagementLevel.HIGH else "short" if turn.engagement.short else "plain"
    return (specific[:3] or concerned) + voice.phrases(f"lead.{plainly}", name=name)


def _worth_saying(phrase: str, voice: Voice, checker: Checker) -> bool:
    """A story told again is welcomed again, but not in the same words."""
    return bool(phrase) and not (" " in phrase and voice.has_said(phrase)) and checker.allows(phrase)


def _kind(sort: str, phrase: str, turn: Assessment) -> str:
    if sort in (MENTION, "sense", "person"):
        return sort
    # Only what was told with pleasure is called a pleasure.
    happy = turn.engagement.emotional_engagement >= 0.7 and not turn.concern
    return "fond" if happy and not phrase.startswith("how ") else "detail"


def _after_silence(plan: MovePlan, voice: Voice) -> list[str]:
    last = voice.circle.lines[-1] if voice.circle.lines else None
    if not last or last.role is Role.RESIDENT or not last.move or plan.speaker:
        return []
    if last.move.strategy is Strategy.SAFETY:
        return voice.phrases("lead.resume")
    member = voice.circle.member(last.move.addressee)
    if not member or not member.present:
        return []
    return voice.phrases("lead.wait" if member.key == plan.to else "lead.silence", name=voice.name(member.key))


def _welcomes(voice: Voice, checker: Checker) -> list[str]:
    circle = voice.circle
    names = listed([voice.name(member.key) for member in circle.present])
    cast = listed([voice.name(one.key) for one in circle.companions])
    who = voice.phrases(f"opening.with_{min(2, len(circle.companions)) if cast else 0}", companions=cast)[0]
    subject = circle.theme.introduction if checker.allows(circle.theme.introduction) else ""
    hellos = [*voice.phrases("opening.hello", names=names)[:1], *voice.phrases("opening.hello_all")]
    ease = voice.phrases("opening.ease")[0]
    return [" ".join(filter(None, (hello, who, about, ease))) for about in (subject, "") for hello in hellos]
