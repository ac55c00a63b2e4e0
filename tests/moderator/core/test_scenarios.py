"""The five things that a moderator is for: rebalancing, scoring, comfort, hooks and a personal closing."""

import pytest

from moderator.core.state import Contribution, Member
from moderator.core.vocabulary import Role
from tests.moderator.core.circles import BREAD, NOW, add, circle_of, next_line, opened, say

CHAT = "I think it all depends on the day really"


def test_a_companion_who_holds_the_floor_gives_way_to_a_resident():
    circle = circle_of("Ann")
    for _ in range(4):
        circle = add(circle, Contribution(Role.COMPANION, circle.companions[0].key, "Puddings are best.", NOW))
    _, move = next_line(circle)
    assert (move.strategy, move.addressee) == ("active_turn_rebalancing", "Ann")
    assert move.reasoning.rebalancing_applied
    assert move.reasoning.participant_turns_since_last_speak == 4


@pytest.mark.parametrize(("speakers", "rebalanced"), [("AA", False), ("AAA", True), ("AABAA", True), ("ABABA", False)])
def test_dominance_is_three_running_or_four_of_five(speakers, rebalanced):
    circle = circle_of("Ann", "Ben", "Cy")
    for speaker in speakers:
        circle = say(circle, {"A": "Ann", "B": "Ben"}[speaker], CHAT)
    _, move = next_line(circle)
    assert move.reasoning.rebalancing_applied is rebalanced
    assert not rebalanced or (move.addressee != "Ann" and move.addressee in move.text)


@pytest.mark.parametrize(
    ("text", "level", "strategy", "depth"),
    [
        ("Yes.", "low", "simplify", "concrete"),
        ("What?", "low", "simplify", "concrete"),
        ("I don't know", "low", "simplify", "concrete"),
        ("It was fine", "medium", "simplify", "concrete"),
        (CHAT, "medium", "affirm", "grounded"),
        ("Oh we had such fun in those days, it was a wonderful time for us all", "high", "affirm", "reflective"),
    ],
)
def test_engagement_sets_the_depth_of_the_next_question(text, level, strategy, depth):
    circle, move = next_line(say(opened("Ann"), "Ann", text))
    assert (move.reasoning.engagement_level, move.strategy) == (level, strategy)
    assert any(prompt.startswith(move.question) for prompt in getattr(circle.theme, depth))


def test_distress_is_acknowledged_and_a_comfort_topic_offered_and_taken_up():
    circle, move = next_line(say(opened(Member("Ann", "Ann", ("Her roses",))), "Ann", "I feel so sad and lonely"))
    assert (move.strategy, move.comfort_topic) == ("comfort_pivot", "Her roses")
    assert "your roses" in move.question
    assert "roses" not in move.text.removesuffix(move.question)
    if move.tap_replies:
        assert "your roses" in next_line(say(circle, "Ann", "Yes please"))[1].question


def test_a_sensory_detail_comes_back_later_and_at_most_twice():
    circle, _ = next_line(say(opened("Ann"), "Ann", "the roses smelled sweet"))
    assert [(hook.type, hook.content) for hook in circle.turns[0].assessment.hooks] == [
        ("sensory_detail", "the roses smelled sweet")
    ]
    moves = []
    for closing in [False] * 12 + [True]:
        circle, move = next_line(say(circle, "Ann", CHAT), close=closing)
        moves.append(move)
    assert [move.strategy for move in moves if "the smell of the roses" in move.text] == ["memory_hook", "closing"]


def test_the_closing_has_a_detail_for_each_who_shared_one():
    circle = say(say(opened("Ann", "Ben", "Cy"), "Ann", "My sister Jean was a good sort"), "Ann", BREAD)
    _, move = next_line(say(circle, "Ben", "I kept pigeons"), close=True)
    assert move.ends
    assert "baking bread with your mother on Sundays" in move.text
    assert "pigeons" in move.text
    assert "Cy" in move.text


def test_a_bridge_names_both_people_and_both_details():
    circle = say(circle_of("Ann", "Ben"), "Ben", "I loved baking with my daughter")
    _, move = next_line(say(circle, "Ann", "I made cakes for all the birthdays"))
    assert move.strategy == "bridge"
    assert all(part in move.text for part in ("Ann", "Ben", "making cakes", "baking with your daughter"))
