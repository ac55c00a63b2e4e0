from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caregivers.assistant.reports.core import critic, planner
from caregivers.assistant.reports.core.artifacts import Person, Request
from caregivers.assistant.reports.core.charter import BadRequest, Directory, frame

NOW = datetime(2026, 3, 29, 7, 30, tzinfo=UTC)
PEOPLE = [
    Person(1, "Margaret", "Margaret Hale", "4", "Garden", "demo-1"),
    Person(2, "Dot", "Dorothy Baptiste", "9", "Garden"),
    Person(3, "John", "John Day", "12", "Orchard"),
    Person(4, "John", "John Finch", "14", "Orchard"),
    Person(5, "Will", "William Ash", "15", "Orchard"),
]


def charter(text, **details):
    return frame(Request(text, **details), Directory(PEOPLE, units=["Garden", "Orchard"]), NOW, "Europe/London")


@pytest.mark.parametrize(
    ("text", "kind", "people", "topics"),
    [
        ("handover for Garden", "handover", [1, 2], ()),
        ("What will the next shift need to know?", "handover", [1, 2, 3, 4, 5], ()),
        ("Care-plan review for Mrs Hale", "review", [1], ()),
        ("how has dorothy been?", "review", [2], ()),
        ("an update for Dot's niece", "family", [2], ()),
        ("timeline of the fall in room 4", "incident", [1], ("falls",)),
        ("How has Margaret been sleeping?", "free", [1], ("sleep",)),
        ("Is John Finch eating?", "free", [4], ("eating",)),
        ("has Will had any pain", "free", [5], ("pain",)),
        ("falls on Orchard this month", "free", [3, 4, 5], ("falls",)),
        ("demo-1 blood pressure at night", "free", [1], ()),
    ],
)
def test_a_request_is_understood(text, kind, people, topics):
    framed = charter(text)
    assert (framed.kind, [one.id for one in framed.people], framed.topics, framed.questions) == (
        kind,
        people,
        topics,
        (),
    )


@pytest.mark.parametrize(
    ("text", "about"),
    [
        ("", ["text", "resident"]),
        ("write me something", ["text", "resident"]),
        ("report on Margaret", ["text"]),
        ("care plan review", ["resident"]),
        ("how has John been sleeping?", ["resident"]),
        ("how has gladys been sleeping?", ["resident"]),
        ("family update for Dot and Margaret", ["resident"]),
        ("handover for Maple", ["unit"]),
    ],
)
def test_an_unclear_request_gets_questions(text, about):
    assert [question.about for question in charter(text).questions] == about


@pytest.mark.parametrize(
    ("text", "hours"),
    [("handover", 12), ("falls in the last 3 weeks", 504), ("falls on 2 March", 24), ("falls in February", 672)],
)
def test_the_period_is_real_time_even_when_the_clocks_change(text, hours):
    framed = charter(text)
    assert framed.end.astimezone(UTC) - framed.start.astimezone(UTC) == timedelta(hours=hours)


@pytest.mark.parametrize(
    "details", [{"text": "x" * 1001}, {"text": "falls", "days": 0}, {"text": "falls", "days": 367}]
)
def test_a_request_past_a_limit_is_refused(details):
    with pytest.raises(BadRequest):
        charter(**details)


_WORDS = "handover review Dot John her falls sleep mood evenings alerts policy since 31 February 2099 Monday ( * 0 days"


@given(st.one_of(st.text(max_size=80), st.lists(st.sampled_from(_WORDS.split()), max_size=9).map(" ".join)))
def test_any_request_gets_at_most_two_questions_or_a_plan_that_passes_after_one_revision(text):
    framed = charter(text)
    assert len(framed.questions) <= 2
    assert framed.start <= framed.end
    if not framed.questions:
        plan = planner.required(framed)
        assert critic.criticise(planner.revise(plan, critic.criticise(plan, framed), framed), framed) == []


@pytest.mark.parametrize(("stored", "typed"), [("Bjørn", "Bjorn"), ("Bjorn", "Bjørn"), ("Bjørn", "Bjørn")])
def test_a_name_is_found_with_or_without_its_stroked_letter(stored, typed):
    bjorn = Person(6, stored, f"{stored} Lund", "2", "Garden")
    framed = frame(Request(f"has {typed} spoken of Tromsø?"), Directory([*PEOPLE, bjorn]), NOW, "Europe/London")
    assert framed.people == (bjorn,)
    assert "tromsø" in framed.terms
