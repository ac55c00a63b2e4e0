import pytest

from moderator.core.moves import FacilitatorRequest
from moderator.core.state import Member
from moderator.core.strategy import decide
from tests.moderator.core.circles import BREAD, next_line, opened, say


@pytest.mark.parametrize("request_", [{}, {"close": True}, {"call_on": "Ben"}])
def test_risk_comes_before_everything_and_discloses_nothing(request_):
    circle = say(opened(Member("Ann", "Ann", ("roses",)), "Ben"), "Ann", "I was baking bread and I have chest pain")
    move = decide(say(circle, "Ben", BREAD), FacilitatorRequest(**request_))
    assert move.strategy == "safety"
    assert "staff" in move.text
    assert not any(word in move.text for word in ("Ann", "chest", "pain", "roses", "bread", "?"))
    assert circle.turns[0].assessment.hooks == ()


def test_a_disclosure_is_not_announced_and_the_person_is_left_in_peace():
    circle, move = next_line(say(opened("Ann", "Ben"), "Ann", "The carer hit me in the garden last night"))
    assert move.strategy == "safety"
    assert "staff" not in move.text
    circle, move = next_line(circle)
    assert move.addressee == "Ben"
    assert "garden" not in next_line(circle, close=True)[1].text


def test_a_word_after_an_emergency_gets_no_small_talk():
    circle, _ = next_line(say(opened("Ann"), "Ann", "I can't breathe"))
    assert next_line(say(circle, "Ann", "yes"))[1].strategy == "safety"


def test_grief_is_acknowledged_first_and_never_quoted():
    circle = say(opened(Member("Ann", "Ann", ("roses",))), "Ann", "I danced with my husband Jim. He died in May.")
    circle, move = next_line(circle)
    assert move.text.index("sorry") < move.text.index("roses")
    assert "Jim" not in move.text + next_line(circle, close=True)[1].text


@pytest.mark.parametrize("field", ["avoided_topics", "private_topics"])
def test_one_members_topic_is_kept_from_everyone(field):
    ann = Member("Ann", "Ann", ("dogs",), memories=("walking her dog",))
    circle = opened(ann, Member("Ben", "Ben", present=False, **{field: ("dogs", "tea")}))
    for text in ["I loved walking my spaniel in the park", "I feel so sad", *["It was all right"] * 20]:
        circle, _ = next_line(say(circle, "Ann", text))
    circle, _ = next_line(circle, close=True)
    spoken = " ".join(" ".join((line.text, *line.move.tap_replies)) for line in circle.lines if line.move).lower()
    assert not any(word in spoken for word in ("dog", "spaniel", "puppy", " tea "))


def test_an_approved_memory_is_offered_once():
    circle = opened(Member("Ann", "Ann", memories=("I sang in the choir",)))
    for _ in range(5):
        circle, _ = next_line(say(circle, "Ann", "I think it all depends on the day really"))
    assert sum("singing in the choir" in line.text for line in circle.lines) == 1
