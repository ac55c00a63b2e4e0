"""Planning a circle, and the facilitator's hand on it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from companion.actions.suggestions import suggest_memory, suggest_topic
from companion.models import Conversation, Resident
from moderator import events
from moderator.core.companions import companions_for
from moderator.core.state import MAX_RESIDENTS
from moderator.core.vocabulary import HookType, Level
from moderator.models import Circle, Member, Theme
from moderator.queries.state import core_line, lines_of

State = Circle.State
# A circle left gathering or paused must not hold its members' tablets for ever.
FORGOTTEN_AFTER = timedelta(hours=1)
USUAL_PLACE = "Lounge"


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
    events.circle_changed(circle)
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
    stir(circle, now)


@transaction.atomic
def pause_circle(*, circle: Circle) -> None:
    circle, now = hold(circle), timezone.now()
    if circle.state == State.RUNNING:
        circle.state, circle.paused_at, circle.next_move_at = State.PAUSED, now, now + FORGOTTEN_AFTER
        stir(circle, now)


@transaction.atomic
def call_on(*, circle: Circle, key: str) -> None:
    circle = hold(circle)
    if circle.state != State.RUNNING or circle.request.get("close"):
        raise ValidationError("The circle is not running.")
    circle.request = {"call_on": key}
    stir(circle, timezone.now())


@transaction.atomic
def end_circle(*, circle: Circle) -> None:
    """A circle that has begun gets its closing first."""
    circle, now = hold(circle), timezone.now()
    if circle.state == State.GATHERING:
        finish(circle, now)
    elif not circle.is_over:
        circle.state, circle.request = State.RUNNING, {"close": True}
        stir(circle, now)


def hold(circle: Circle) -> Circle:
    """The row as it is now, locked until the transaction ends."""
    return Circle.objects.select_for_update().get(pk=circle.pk)


def stir(circle: Circle, now: datetime) -> None:
    """Saves a change to a held circle, and has the moderator think again."""
    circle.version += 1
    if circle.state == State.RUNNING:
        circle.next_move_at = now
    circle.save()
    events.circle_changed(circle)


def finish(circle: Circle, now: datetime) -> None:
    circle.state, circle.ended_at, circle.next_move_at, circle.request = State.ENDED, now, None, {}
    stir(circle, now)
    # After the commit, because judging a suggestion is slow and must not hold the write lock.
    transaction.on_commit(lambda: _suggest_from(circle), robust=True)


def _suggest_from(circle: Circle) -> None:
    for line in lines_of(circle):
        assessment = core_line(line).assessment
        if not (line.member and line.turn and assessment) or assessment.private:
            continue
        if any(hook.type is HookType.PERSONAL_STORY for hook in assessment.hooks):
            suggest_memory(turn=line.turn)
        if assessment.engagement.level is Level.HIGH:
            for topic in {hook.topic for hook in assessment.hooks if hook.topic}:
                suggest_topic(turn=line.turn, topic=topic)
