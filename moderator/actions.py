"""Planning a circle, the facilitator's hand on it, and what residents and staff do about it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from companion.core.vocabulary import EngagementLevel
from companion.knowledge.actions import suggest_memory, suggest_topic
from companion.models import Conversation, Resident
from moderator import nudges
from moderator.core.companions import companions_for
from moderator.core.state import MAX_RESIDENTS
from moderator.core.themes import starter_themes
from moderator.core.vocabulary import HookType
from moderator.models import Circle, Member, Theme
from moderator.models.themes import PROMPT_FIELDS
from moderator.queries import core_line, lines_of

State = Circle.State
# A circle left gathering or paused must not hold its members' tablets for ever.
FORGOTTEN_AFTER = timedelta(hours=1)
USUAL_PLACE = "Lounge"

LONE_MINUTES = 15


@transaction.atomic
def plan_circle(
    *,
    theme: Theme,
    residents: Sequence[Resident],
    actor: Any,
    companions: int = 2,
    shared_screen: bool = False,
    place: str = "",
    minutes: int = 20,
    now: datetime | None = None,
) -> Circle:
    """Invites the residents on their own devices or, for a shared screen, seats them."""
    now = now or timezone.now()
    if not 1 <= len(residents) <= MAX_RESIDENTS:
        raise ValidationError(f"A circle has from one to {MAX_RESIDENTS} residents.")
    if unable := [str(resident) for resident in residents if not resident.chat_on]:
        raise ValidationError(f"Chat is off for {', '.join(unable)}.")
    # Any resident of the home might take a namesake for themselves.
    names = [name for row in Resident.objects.values_list("first_name", "preferred_name") for name in row]
    cast = companions_for(names, companions)
    if len(cast) < companions:
        cast = companions_for([f"{resident} {resident.name}" for resident in residents], companions)
    circle = Circle.objects.create(
        conversation=Conversation.objects.create(started_at=now),
        theme=theme,
        facilitator=actor,
        companions=[companion.name for companion in cast],
        shared_screen=shared_screen,
        place=place or (USUAL_PLACE if shared_screen else ""),
        minutes=minutes,
        planned_at=now,
        next_move_at=None if shared_screen else now + FORGOTTEN_AFTER,
    )
    seated = Member.State.PRESENT if shared_screen else Member.State.INVITED
    Member.objects.bulk_create(Member(circle=circle, resident=resident, state=seated) for resident in residents)
    nudges.circle_changed(circle)
    return circle


def next_theme_for(resident: Resident) -> Theme | None:
    """The one that they have gone longest without, of those that touch nothing they avoid."""
    avoided = [topic.casefold().removesuffix("s") for topic in resident.avoided_topics.values_list("topic", flat=True)]
    themes = Theme.objects.filter(in_use=True).annotate(
        last=Max("circles", filter=Q(circles__members__resident=resident))
    )
    fit = (
        theme for theme in themes if not any(topic in f"{theme} {theme.introduction}".casefold() for topic in avoided)
    )
    return min(fit, key=lambda theme: (theme.last or 0, theme.pk), default=None)


@transaction.atomic
def start_circle(*, circle: Circle, now: datetime | None = None) -> None:
    """Starts it, or resumes it after a pause."""
    circle, now = hold(circle), now or timezone.now()
    if circle.is_over:
        raise ValidationError("This circle has ended.")
    if not circle.members.filter(state=Member.State.PRESENT).exists():
        raise ValidationError("Nobody has joined yet. Each resident presses Join on their own tablet.")
    if circle.paused_at:
        circle.paused_seconds += (now - circle.paused_at).total_seconds()
        circle.paused_at, circle.resumed_at = None, now
    circle.state = State.RUNNING
    wake_circle(circle, now)


@transaction.atomic
def pause_circle(*, circle: Circle) -> None:
    circle, now = hold(circle), timezone.now()
    if circle.state == State.RUNNING:
        circle.state, circle.paused_at, circle.next_move_at = State.PAUSED, now, now + FORGOTTEN_AFTER
        wake_circle(circle, now)


@transaction.atomic
def call_on(*, circle: Circle, key: str) -> None:
    circle = hold(circle)
    if circle.state != State.RUNNING or circle.request.get("close"):
        raise ValidationError("The circle is not running.")
    circle.request = {"call_on": key}
    wake_circle(circle, timezone.now())


@transaction.atomic
def end_circle(*, circle: Circle) -> None:
    """A circle that has begun gets its closing first."""
    circle, now = hold(circle), timezone.now()
    if circle.state == State.GATHERING:
        finish(circle, now)
    elif not circle.is_over:
        circle.state, circle.request = State.RUNNING, {"close": True}
        wake_circle(circle, now)


def hold(circle: Circle) -> Circle:
    """The row as it is now, locked until the transaction ends."""
    return Circle.objects.select_for_update().get(pk=circle.pk)


def wake_circle(circle: Circle, now: datetime) -> None:
    """Saves a change to a held circle, and has the moderator think again."""
    circle.version += 1
    if circle.state == State.RUNNING:
        circle.next_move_at = now
    circle.save()
    nudges.circle_changed(circle)


def finish(circle: Circle, now: datetime) -> None:
    circle.state, circle.ended_at, circle.next_move_at, circle.request = State.ENDED, now, None, {}
    wake_circle(circle, now)
    # After the commit, because judging a suggestion is slow and must not hold the write lock.
    transaction.on_commit(lambda: _suggest_from(circle), robust=True)


def _suggest_from(circle: Circle) -> None:
    for line in lines_of(circle):
        assessment = core_line(line).assessment
        if not (line.member and line.turn and assessment) or assessment.private:
            continue
        if any(hook.type is HookType.PERSONAL_STORY for hook in assessment.hooks):
            suggest_memory(turn=line.turn)
        if assessment.engagement.level is EngagementLevel.HIGH:
            for topic in {hook.topic for hook in assessment.hooks if hook.topic}:
                suggest_topic(turn=line.turn, topic=topic)


@transaction.atomic
def join(*, member: Member) -> None:
    circle = hold(member.circle)
    if not circle.is_over:
        for other in member.resident.circle_places.filter(watching=True).exclude(pk=member.pk):
            leave(member=other)
        Member.objects.filter(pk=member.pk).update(state=Member.State.PRESENT, watching=True)
        wake_circle(circle, timezone.now())


@transaction.atomic
def leave(*, member: Member) -> None:
    """Also declines an invitation, and puts away a circle that has ended."""
    circle, now = hold(member.circle), timezone.now()
    member.refresh_from_db()
    member.watching = False
    if not circle.is_over:
        member.state = Member.State.DECLINED if member.state == Member.State.INVITED else Member.State.LEFT
    member.save()
    expected = [Member.State.PRESENT] + [Member.State.INVITED] * (circle.state == Circle.State.GATHERING)
    if circle.is_over or circle.members.filter(state__in=expected).exists():
        wake_circle(circle, now)
    else:
        finish(circle, now)


def leave_circles(*, resident: Resident) -> None:
    expected = (Member.State.INVITED, Member.State.PRESENT)
    for member in resident.circle_places.filter(state__in=expected, circle__ended_at=None):
        leave(member=member)


@transaction.atomic
def start_alone(*, resident: Resident) -> None:
    """A circle with the AI companions. A second press changes nothing."""
    Resident.objects.select_for_update().only("pk").get(pk=resident.pk)
    theme = next_theme_for(resident)
    if theme and resident.chat_on and not resident.circle_places.filter(watching=True, circle__ended_at=None).exists():
        circle = plan_circle(theme=theme, residents=[resident], actor=None, minutes=LONE_MINUTES)
        join(member=circle.members.get())
        start_circle(circle=circle)


def give_feedback(*, member: Member, topic: str, helped: bool, actor: Any) -> None:
    verdict = {"helped": helped, "given_by": actor, "given_at": timezone.now()}
    member.feedback.update_or_create(topic=topic, defaults=verdict)


@transaction.atomic
def load_starter_themes() -> None:
    """Adds and rewords starter themes, leaving those that the home has edited."""
    stored = {row.key: row for row in Theme.objects.all()}
    for theme in starter_themes():
        wording = {name: "\n".join(getattr(theme, name)) for name in PROMPT_FIELDS}
        wording |= {"title": theme.title, "introduction": theme.introduction}
        row = stored.get(theme.key)
        if row is None:
            Theme.objects.create(key=theme.key, is_starter=True, **wording)
        elif row.is_starter and row.as_theme() != theme:
            Theme.objects.filter(pk=row.pk).update(**wording)
