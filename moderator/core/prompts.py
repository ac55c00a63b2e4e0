"""Finding a question that suits the person, and has not been asked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from companion.core.text.details import as_phrase
from companion.core.text.plain import sentences
from moderator.core import hooks
from moderator.core.assessments import Hook
from moderator.core.balance import asked_by
from moderator.core.checking import Checker
from moderator.core.plans import MovePlan
from moderator.core.state import Member
from moderator.core.themes import any_theme, split_prompt, starter_themes
from moderator.core.vocabulary import Depth, Strategy
from moderator.core.voice import PHRASES, Voice, choice_in


@dataclass(frozen=True)
class Ask:
    question: str = ""
    taps: tuple[str, ...] = ()
    # A sentence that leads up to it, and says whom it is for.
    preface: str = ""
    # A companion's opinion, said first.
    remark: str = ""
    hook: Hook | None = None
    comfort_topic: str = ""
    # What staff wrote that it relies on.
    facts: tuple[str, ...] = ()
    topic: str = ""


def asks(plan: MovePlan, voice: Voice, checker: Checker) -> Iterator[Ask]:
    """The best first."""
    if member := voice.circle.member(plan.to):
        for ask in _candidates(plan, member, voice):
            subject = " ".join((ask.remark, ask.question, *ask.taps, *ask.facts, ask.hook.phrase if ask.hook else ""))
            if not (ask.question and voice.has_said(ask.question)) and checker.allows(subject.strip()):
                yield ask
    elif plan.to:
        yield from map(Ask, voice.phrases("ask.companion"))


def _candidates(plan: MovePlan, member: Member, voice: Voice) -> Iterator[Ask]:
    turn = plan.after.assessment if plan.after else None
    fresh = [hook for hook in turn.hooks if hook.phrase] if turn else []
    other = voice.name(plan.after.speaker) if plan.after else ""
    name, strategy = voice.name(member.key), plan.strategy
    if strategy is Strategy.COMFORT_PIVOT:
        yield from _comforts(member, voice, "grief" if turn and turn.concern == "grief" else "offer")
        return
    if asked_by(voice.circle, plan.after) == member.key:
        yield from map(Ask, voice.phrases("ask.passed_on", other=other))
    if plan.hook:
        path = "preface.bridge" if strategy is Strategy.BRIDGE else "preface.hook"
        for preface in voice.phrases(path, name=name, detail=plan.hook.phrase, other=other)[:2]:
            yield from (
                replace(ask, preface=preface, hook=plan.hook, topic=plan.hook.phrase)
                for ask in _about(plan.hook, plan.depth, voice)
            )
    if strategy is Strategy.BRIDGE and not plan.hook and fresh and fresh[0].topic:
        kind = "activity" if fresh[0].topic.endswith("ing") and fresh[0].sort in ("activity", "story") else "thing"
        for preface in voice.phrases("preface.topic", name=name, other=other, topic=fresh[0].topic)[:2]:
            for prompt in voice.phrases(f"ask.share_{kind}", topic=fresh[0].topic):
                yield Ask(*split_prompt(prompt), preface=preface, topic=fresh[0].topic)
    if strategy is Strategy.COMPANION:
        for remark in (*voice.shuffled(voice.circle.theme.remarks), *_tastes(plan, voice)):
            *opinion, question = sentences(remark)
            yield Ask(question, remark=" ".join(opinion), facts=(remark,))
    if strategy is Strategy.SYNTHESIS:
        yield from (Ask(*split_prompt(prompt)) for prompt in voice.phrases("ask.last"))
    yield from _after_answer(plan, voice)
    moves = [line.move for line in voice.circle.lines if line.move]
    own = plan.after and plan.after.speaker == member.key and fresh and fresh[0].sort != hooks.MENTION
    # Two follow-ups running would be an interview.
    if own and strategy is Strategy.AFFIRM and not (moves and _is_follow_up(moves[-1].question)):
        yield from _about(fresh[0], plan.depth, voice)
    if strategy is not Strategy.OPENING and strategy is not Strategy.SIMPLIFY and not own:
        yield from _remembered(member, voice)
    yield from _themed(plan.depth, voice)


def _after_answer(plan: MovePlan, voice: Voice) -> Iterator[Ask]:
    """A choice or a "yes" is taken up, so that a person of few words is not handed one either-or after another."""
    if not (plan.after and plan.after.assessment):
        return
    concern, speaker = plan.after.assessment.concern, plan.after.speaker
    asked = [line.move for line in voice.circle.lines if line.move and line.move.addressee == speaker]
    if concern == "agreed" and speaker == plan.to:
        topic, path = asked[-1].topic, "ask.agreed"
    elif concern == "choice" and (topic := choice_in(plan.after.text)):
        path = "ask.chosen" if speaker == plan.to else "ask.too" if plan.depth is Depth.CONCRETE else ""
    else:
        return
    for prompt in voice.phrases(path, topic=topic) if path else ():
        yield Ask(*split_prompt(prompt), facts=(topic,), topic=topic)


def _about(hook: Hook, depth: Depth, voice: Voice) -> Iterator[Ask]:
    kin = set(hook.phrase.split()[:2])
    them = next((word for word, people in PHRASES["pronouns"].items() if kin & set(people.split())), "them")
    sort = "place" if hook.phrase.startswith(("going ", "living ", "staying ", "growing up ")) else hook.sort
    paths = [f"follow_{sort}.{depth}", f"follow_{sort}.{Depth.GROUNDED}", f"follow_any.{depth}"]
    for path in paths if depth is not Depth.CONCRETE else paths[-1:]:
        if path.partition(".")[0] in PHRASES:
            yield from (Ask(*split_prompt(prompt)) for prompt in voice.phrases(path, topic=hook.topic, them=them))


def _is_follow_up(question: str) -> bool:
    openings = (
        template.partition("{")[0].partition(" |")[0]
        for section, depths in PHRASES.items()
        if section.startswith("follow_")
        for templates in depths.values()
        for template in templates
    )
    return question.startswith(tuple(filter(None, openings)))


def _tastes(plan: MovePlan, voice: Voice) -> Iterator[str]:
    for companion in voice.circle.companions:
        if companion.key == plan.speaker:
            for taste in companion.tastes:
                if not voice.has_said(taste):
                    yield from voice.phrases("ask.taste", topic=taste)[:1]


def _remembered(member: Member, voice: Voice) -> Iterator[Ask]:
    """One approved memory a circle, once they have found their voice. It is told to them, never asked of them."""
    phrases = [phrase for phrase in map(as_phrase, member.memories) if phrase]
    if any(line.speaker == member.key for line in voice.circle.turns) and not any(map(voice.has_said, phrases)):
        for phrase in voice.shuffled(phrases):
            preface = voice.phrases("preface.memory", name=voice.name(member.key), detail=phrase)
            for prompt in voice.phrases("follow_any.concrete") if preface else ():
                yield Ask(*split_prompt(prompt), preface=preface[0], facts=(phrase,), topic=phrase)


def _comforts(member: Member, voice: Voice, kind: str) -> Iterator[Ask]:
    """Their own topics, then what they have enjoyed here, then what most people like. Twice running is enough."""
    offered = [line.move for line in voice.circle.lines if line.move and line.move.addressee == member.key]
    if len(offered) > 1 and all(move.comfort_topic for move in offered[-2:]):
        return
    used = [move.comfort_topic for move in offered]
    enjoyed = [hook.topic for hook in hooks.shared_by(voice.circle, member.key) if hook.topic]
    for topics in (member.comfort_topics, enjoyed, PHRASES["comfort"]["anyone"]):
        for topic in sorted(topics, key=used.count):
            for prompt in voice.phrases(f"comfort.{kind}", topic=(phrase := as_phrase(topic))):
                yield Ask(*split_prompt(prompt), comfort_topic=topic, facts=(phrase,), topic=phrase)


def _themed(depth: Depth, voice: Voice) -> Iterator[Ask]:
    """The theme's own prompts, never harder than is due; then those for any theme; then other themes'."""
    depths = list(Depth)[list(Depth).index(depth) :: -1]
    own = [(voice.circle.theme, level) for level in depths]
    spare = [(theme, level) for theme in (any_theme(), *starter_themes()) for level in depths[:2]]
    for theme, level in (*own, *spare):
        for prompt in voice.shuffled(theme.prompts(level)):
            question, taps = split_prompt(prompt)
            yield Ask(question, taps, facts=(question,))
