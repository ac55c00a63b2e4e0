from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from companion.models import Conversation, Turn
from companion.signals import resident_left
from moderator import actions
from moderator.actions import give_feedback, load_starter_themes, start_alone
from moderator.core.moves import FacilitatorRequest
from moderator.core.strategy import decide
from moderator.lines import claim_due_circles, end_if_forgotten, record_move, record_pass, record_words
from moderator.models import Circle, Theme
from moderator.queries import state_of
from tests.factories import ResidentFactory, TurnFactory
from tests.moderator.sitting import Sitting


@pytest.fixture
def sitting(bank):
    return Sitting()


def move_at(circle, now):
    """One round as a newly started process would take it, knowing only what is stored."""
    circle = Circle.objects.get(pk=circle.pk)
    move = decide(state_of(circle, now), FacilitatorRequest(**circle.request))
    record_move(circle=circle, move=move, written=None, now=now)
    return Circle.objects.get(pk=circle.pk)


def test_two_workers_deciding_at_once_store_one_line(sitting):
    circle, now = sitting.start(), timezone.now()
    move = decide(state_of(circle, now))

    assert [record_move(circle=circle, move=move, written=None, now=now) for _ in "ab"] == [True, False]
    assert circle.lines.count() == 1


def test_a_dead_workers_circle_is_taken_up_when_its_lease_ends(sitting):
    circle, now, lease = sitting.start(), timezone.now(), timedelta(seconds=10)
    claims = [claim_due_circles(now=when, lease=lease) for when in (now, now, now + lease)]

    assert claims == [[circle.pk], [], [circle.pk]]


def test_a_silent_circle_winds_down_by_itself(sitting):
    circle = sitting.start()
    for _ in range(60):
        circle = move_at(circle, circle.next_move_at)
        if circle.is_over:
            break

    assert circle.lines.last().move["strategy"] == "closing"
    assert circle.ended_at - circle.planned_at < timedelta(minutes=circle.minutes)


def test_the_facilitator_calls_on_someone_and_ends_with_a_closing(sitting):
    circle = move_at(sitting.start(), timezone.now())
    actions.call_on(circle=circle, key=str(sitting.arthur.pk))
    move_at(circle, timezone.now())
    assert "Arthur" in circle.lines.last().turn.text

    actions.end_circle(circle=circle)
    assert move_at(circle, timezone.now()).is_over
    with pytest.raises(ValidationError, match="ended"):
        actions.start_circle(circle=circle)


def test_a_pause_holds_the_moderator_until_it_is_forgotten(sitting):
    circle = sitting.start()
    actions.pause_circle(circle=circle)
    assert claim_due_circles(now=timezone.now() + timedelta(minutes=30), lease=timedelta(0)) == []

    end_if_forgotten(circle=circle, now=timezone.now() + actions.FORGOTTEN_AFTER)
    assert Circle.objects.get().is_over


def test_a_pass_pressed_twice_counts_once(sitting):
    member = sitting.start().members.first()
    record_pass(member=member)
    record_pass(member=member)
    assert member.lines.count() == 1


def test_only_topics_fit_for_a_group_are_offered_the_most_helpful_first(sitting):
    for topic, fit in [("hens", True), ("tea", True), ("roses", True), ("her first love", False)]:
        sitting.margaret.comfort_topics.create(topic=topic, fit_for_group=fit)
    member = sitting.plan().members.first()
    give_feedback(member=member, topic="roses", helped=True, actor=sitting.carer)
    give_feedback(member=member, topic="hens", helped=False, actor=sitting.carer)

    assert state_of(sitting.circle, timezone.now()).members[0].comfort_topics == ("roses", "tea")


def test_a_lone_resident_starts_one_circle_with_no_namesake_or_avoided_theme(sitting):
    first = sitting.plan().companions[0]
    resident = ResidentFactory(first_name=first)
    resident.avoided_topics.create(topic="food")
    start_alone(resident=resident)
    start_alone(resident=resident)
    circle = Circle.objects.get(members__resident=resident)

    assert (circle.state, len(circle.companions)) == ("running", 2)
    assert first not in circle.companions
    assert circle.theme.key != "food"


def test_a_resident_with_chat_off_cannot_be_invited(sitting):
    sitting.arthur.paused = True
    with pytest.raises(ValidationError, match="Arthur Penrose"):
        sitting.plan()


def test_leaving_the_home_leaves_the_circle(sitting):
    circle = sitting.start()
    resident_left.send(None, resident=sitting.arthur, actor=None)
    assert [member.name for member in state_of(circle, timezone.now()).present] == ["Margaret"]

    resident_left.send(None, resident=sitting.margaret, actor=None)
    assert Circle.objects.get().is_over


def test_erasure_takes_the_ai_lines_and_leaves_the_others_words(sitting):
    circle = move_at(sitting.start(), timezone.now())
    for member in circle.members.all():
        turn = TurnFactory(resident=member.resident, conversation=circle.conversation, text=member.resident.last_name)
        record_words(circle=circle, member=member, turn=turn, assessment=None)

    sitting.margaret.delete()
    assert list(Turn.objects.values_list("text", flat=True)) == ["Penrose"]
    sitting.arthur.delete()
    assert not Conversation.objects.exists()


def test_an_edited_theme_is_checked_and_outlasts_an_upgrade(sitting):
    theme = Theme.objects.get(key="food")
    theme.full_clean()
    theme.concrete += "\nDo you remember what you had for breakfast?"
    with pytest.raises(ValidationError, match="breakfast"):
        theme.full_clean()

    Theme.objects.filter(key="food").update(title="Our kitchen", is_starter=False)
    Theme.objects.filter(key="sound").update(title="Out of date")
    load_starter_themes()
    assert Theme.objects.filter(title__in=["Our kitchen", "Out of date"]).get().key == "food"
    assert Theme.objects.count() == 14
