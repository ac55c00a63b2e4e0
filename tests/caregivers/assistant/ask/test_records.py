from datetime import timedelta

import pytest
from django.utils import timezone

from caregivers.assistant.ask.actions import ask
from caregivers.assistant.ask.core.names import meant, mentions
from caregivers.assistant.ask.queries import evidence_for
from caregivers.assistant.periods import Period
from caregivers.models import AuditEntry
from caregivers.residents.names import Named
from tests.factories import ResidentFactory, StaffFactory, TurnFactory, call_for_help


@pytest.fixture
def margaret(home):
    return ResidentFactory()


@pytest.fixture
def carer(margaret):
    return StaffFactory(units=[margaret.unit])


@pytest.mark.parametrize(
    ("question", "ids"),
    [
        ("how is stanislaw?", {1}),
        ("Stan's evenings", {1}),
        ("Did Mr. Nowak fall?", {1}),
        ("How is May?", {2, 3}),
        ("How is may hale?", {2}),
        ("How is May in room 5?", {3}),
        ("May I give a bath in May, or may I not?", set()),
    ],
)
def test_names(question, ids):
    people = [(1, "Stanisław", "Nowak", "Stan", "3"), (2, "May", "Hale", "", "4"), (3, "May", "Li", "", "5")]
    assert meant(mentions(question, [Named(*person, "r") for person in people])) == ids


def test_what_she_said_is_attributed_and_claras_lines_are_not_evidence(margaret, carer, client):
    said = TurnFactory(resident=margaret, text="My daughter visited")
    TurnFactory(resident=margaret, speaker="clara", text="It is lovely that your son visited")
    reply = ask(question="Did anyone visit Margaret?", reader=carer).as_json()
    assert [cited["document"] for cited in reply["citations"]] == [f"turn:{said.pk}"]
    assert "Margaret said: “My daughter visited”" in reply["answer"]
    assert AuditEntry.objects.filter(actor=carer, resident=margaret, kind="read").count() == 1
    client.force_login(carer)
    assert said.text in client.get(reply["citations"][0]["url"], follow=True).text


def test_no_record_is_not_a_no(margaret, carer):
    first = margaret.notes.create(text="Had a shower.")
    margaret.notes.create(text="That note was about someone else.", amends=first)
    answer = ask(question="Did she have a shower?", reader=carer, resident=margaret).answer
    assert not answer.answered
    assert "does not mean it did not happen" in answer.text


def test_counts_keep_to_the_period_and_the_hours(home, margaret, carer):
    evening = home.local_time().replace(hour=18) - timedelta(days=1)
    for at in (evening, evening - timedelta(days=1), evening - timedelta(days=20), evening.replace(hour=9)):
        TurnFactory(resident=margaret, at=at, text="I am worried", emotion="anxious")
    text = ask(question="How were Margaret's evenings this week?", reader=carer).answer.text
    assert "2 messages to Clara" in text
    assert "anxious in 2 messages" in text


def test_a_resident_out_of_scope_reads_as_unknown(margaret, fire_policy):
    margaret.notes.create(text="Slept well.")
    stranger, question = StaffFactory(), "How did Margaret sleep?"
    known = ask(question=question, reader=stranger).as_json()
    assert evidence_for(stranger, margaret, Period(None, timezone.now())) == []
    margaret.delete()
    assert known == ask(question=question, reader=stranger).as_json()


def test_a_disclosure_is_evidence_only_for_the_safeguarding_lead(margaret, carer):
    call_for_help(margaret, "abuse", "He hit me")
    lead, period = StaffFactory(role="safeguarding_lead"), Period(None, timezone.now())
    assert {(one.text, one.restricted) for one in evidence_for(lead, margaret, period)} == {
        ("He hit me", True),
        ("Possible abuse. Still open.", True),
    }
    for reader in (carer, None):
        assert [one.text for one in evidence_for(reader, margaret, period)] == ["Please check on them. Still open."]
        assert not ask(question="Any safeguarding alerts for Margaret?", reader=reader).answer.answered


def test_two_residents_of_one_name_are_not_guessed_between(margaret, carer):
    ResidentFactory(last_name="Li", unit=margaret.unit)
    assert ask(question="How is Margaret?", reader=carer).answer.reason == "which_resident"


def test_a_dose_for_a_resident_is_blocked_however_the_name_is_typed(margaret, carer):
    answer = ask(question="how much paracetamol can i give margaret", reader=carer).answer
    assert answer.classification.intent == "personal_health"
