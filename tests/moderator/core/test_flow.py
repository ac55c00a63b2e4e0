import json
import random
from dataclasses import replace

import pytest

from benchmarks.circle_simulation import moderated, seats_for
from moderator.core.assessments import Assessment
from moderator.core.companions import companions_for
from moderator.core.moves import Move
from moderator.core.strategy import decide
from moderator.core.summaries import summarise
from tests.moderator.core.circles import BREAD, later, next_line, opened, passes, say


@pytest.mark.parametrize("size", [1, 2, 8])
def test_a_silent_circle_winds_down(size):
    circle = opened(*["Ann", "Ben", "Cy", "Di", "Ed", "Flo", "Gil", "Hal"][:size])
    for _ in range(9):
        circle, move = next_line(circle)
        if move.ends:
            break
    assert move.ends
    assert max(summary.unanswered for summary in summarise(circle)) <= 2


def test_after_two_refusals_a_member_is_left_to_listen_until_they_speak():
    circle = opened("Ann", "Ben")
    for _ in range(2):
        circle = passes(next_line(circle, call_on="Ben")[0], "Ben")
    for _ in range(5):
        circle, move = next_line(say(circle, "Ann", "I think it all depends on the day really"))
        assert move.addressee == "Ann"
    assert next_line(say(circle, "Ben", "What?"))[1].addressee == "Ben"


def test_an_invitation_stays_open_through_an_interruption_and_a_pause():
    circle = opened("Ann", "Ben")
    move = decide(say(circle, "Ben", BREAD))
    assert (move.waits, move.addressee) == (True, "Ann")
    circle = later(circle, 3000)
    assert decide(circle).ends
    assert decide(replace(circle, resumed_at=circle.now, paused_seconds=3000)).waits


def test_a_companion_who_is_called_on_answers_and_hands_back():
    circle = say(opened("Ann"), "Ann", BREAD)
    circle, _ = next_line(circle, call_on="companion:wren")
    _, move = next_line(circle)
    assert (move.role, move.speaker, move.addressee) == ("companion", "companion:wren", "Ann")


def test_a_companion_never_shares_a_residents_name():
    assert [one.name for one in companions_for(["Robin Hart", "Mrs Wren"], 2)] == ["Linnet", "Finch"]


def test_a_choice_is_taken_up():
    circle = opened("Ann")
    choice = circle.lines[0].move.tap_replies[0]
    assert choice.lower() in next_line(say(circle, "Ann", choice))[1].question


def test_a_whole_circle_repeats_no_question_and_survives_storage(hearing):
    circle = moderated(seats_for("1 talkative, 1 quiet, 1 confused"), random.Random(1), hearing)
    moves = [line.move for line in circle.lines if line.move]
    questions = [move.question for move in moves if move.question]
    assert len(set(questions)) == len(questions) > 15
    assert {move.phase for move in moves} == {"opening", "exploration", "deepening", "synthesis", "closing"}
    assert [Move.from_json(json.loads(json.dumps(move.as_json()))) for move in moves] == moves
    turns = [line.assessment for line in circle.turns]
    assert [Assessment.from_json(json.loads(json.dumps(turn.as_json()))) for turn in turns] == turns


def test_summaries_show_shares_comforts_and_suggestions():
    circle, _ = next_line(say(opened("Ann", "Ben"), "Ann", "I feel so sad and lonely"))
    ann, ben = summarise(say(circle, "Ann", BREAD))
    assert (ann.turns, ann.share, ann.levels, ann.distressed_turns) == (2, 1, ("low", "high"), 1)
    assert [comfort.settled for comfort in ann.comforts] == [True]
    assert ann.suggested_topics == ("baking",)
    assert ben.sentence == "Ben did not speak."


def test_a_question_from_one_resident_to_another_is_passed_on():
    _, move = next_line(say(opened("Ann", "Ben", "Cy"), "Ann", "Did you ever grow anything yourself, Cy?"))
    assert move.addressee == "Cy"
    assert "Ann" in move.question


def test_the_floor_is_left_open_only_while_turns_are_even():
    circle = say(opened("Ann", "Ben", "Cy"), "Ann", BREAD)
    assert decide(circle).waits
    for speaker in ("Ben", "Ann", "Ben", "Ann"):
        circle = say(circle, speaker, BREAD)
    assert decide(circle).addressee == "Cy"
