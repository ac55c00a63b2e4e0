"""What each kind of report says, checked against the records without the report's own queries."""

import json
from collections import Counter
from datetime import timedelta

import pytest

from caregivers.assistant.models.library import Document
from caregivers.assistant.reports.core import composition, judge
from companion.models import Alert, Note, Turn
from tests.caregivers.assistant.reports.factories import ago, closed_alert, exchange, prose, written
from tests.factories import ResidentFactory, TurnFactory, call_for_help


def text_of(source, work):
    kind, _, key = source.partition(":")
    if kind == "query":
        return work.sources[source].text
    if kind == "alert":
        alert = Alert.objects.get(pk=key)
        return f"{alert.get_category_display()} {alert.get_outcome_display()} {alert.outcome_note}"
    return (Note.objects if kind == "note" else Turn.objects.filter(speaker="resident")).get(pk=key).text


@pytest.mark.parametrize(
    "text", ["handover", "care plan review", "family update", "incident timeline", "how has she been sleeping?"]
)
def test_every_quote_is_in_its_source_and_every_alert_is_accounted_for(garden, text):
    _, work = written(text, resident=garden.margaret.pk, days=14)
    assert work.outcome == "publish"
    evidence = [cited for claim in work.claims for cited in claim.evidence]
    assert [cited for cited in evidence if cited.quote not in text_of(cited.source, work)] == []
    assert {f"alert:{alert.pk}" for alert in Alert.objects.all()} <= {cited.source for cited in evidence}
    assert all(bool(claim.evidence) != claim.inferred for claim in work.claims)
    assert sum(bool(claim.evidence) for claim in work.claims) >= 0.8 * len(work.claims)


def test_every_count_equals_an_independent_one(garden, home):
    TurnFactory(resident=garden.margaret, text="He hit me", restricted=True, distress=1, at=garden.at(2, 16))
    exchange(garden.margaret, "I feel so worried", ago(days=40), "worry", distress=0.9)
    _, work = written("care plan review for Margaret")
    turns = [t for t in Turn.objects.all() if t.speaker == "resident" and not t.restricted and t.at > ago(days=30)]
    times = [home.local_time(turn.at) for turn in turns]
    night = [at for at in times if not 6 <= at.hour < 22]
    upset = [turn for turn in turns if turn.distress >= 0.5]
    said = Counter(turn.text for turn in turns)
    for expected in (
        f"Margaret had {Alert.objects.count()} alerts",
        "Of these, one was not answered in time",
        f"on {len({at.date() for at in times})} days, and {len(upset)} of {len(turns)} messages sounded distressed",
        f"All {len(upset)} came between 16:00 and 17:00",
        f"on {len({(at - timedelta(hours=12)).date() for at in night})} nights in the last 30 days, "
        f"sending {len(night)} messages",
        f"In {said['I feel so worried']} messages Margaret spoke of feeling worried",
        f"In {len(night)} messages Margaret spoke of not sleeping",
        f"brought up roses {said['I grew roses']} times",
    ):
        [claim] = [claim for claim in work.claims if expected in claim.text]
        assert claim.evidence[0].source.startswith("query:")


def test_a_handover_opens_with_open_alerts_however_old_and_states_its_gaps(garden):
    call_for_help(garden.margaret, "toilet", "I need the toilet", now=ago(hours=20))
    call_for_help(garden.margaret, "chest", "My chest hurts", now=ago(minutes=2))
    garden.margaret.devices.create(name="Tablet", token_digest="x", seen_at=ago(hours=3))
    _, work = written("handover for Garden")
    urgent, older = work.sections[0].claims
    assert ("My chest hurts" in urgent.text, "I need the toilet" in older.text) == (True, True)
    assert urgent.text.endswith("Nobody has answered it yet.")
    assert work.gaps == (
        "Arthur did not talk to Clara in the last 12 hours. Silence does not show that all was well.",
        "No care note was written in Clara for anyone in the last 12 hours.",
        "Clara cannot hear Margaret at present: tablet offline.",
        "Clara cannot hear Arthur at present: no tablet is paired.",
    )


def test_a_handover_crosses_midnight_on_the_homes_clock(garden, home):
    home.time_zone = "Asia/Kolkata"
    home.save()
    evening = home.local_time().replace(hour=23, minute=50) - timedelta(days=2)
    closed_alert(garden.arthur, garden.carer, "fall", "I slipped", evening)
    text = prose(written("handover for Garden", days=3)[1])
    assert f"At 23:50 on {evening:%A}, Arthur said “I slipped”" in text
    assert f"closed at 00:05 on {evening + timedelta(days=1):%A}" in text


def test_a_crowded_handover_is_cut_to_a_page_but_keeps_every_alert(garden):
    for number in range(14):
        resident = ResidentFactory(unit=garden.unit, first_name=f"Ada{number}")
        closed_alert(resident, garden.carer, "pain", "It hurts", ago(hours=2))
        resident.notes.create(text="Walked to the lounge and back. " * 12, written_at=ago(hours=1))
    _, work = written("handover for Garden")
    assert [critique.verdict for critique in work.critiques] == ["approved", "repair", "publish"]
    assert judge.length(work) <= judge.PAGE_WORDS
    assert prose(work).count("had one alert about pain") == 14
    assert work.gaps[-1].startswith("To keep to one page")


def test_a_declined_check_hands_over_the_words_that_were_in_doubt(garden):
    doubt = TurnFactory(resident=garden.arthur, text="I had a tumble", tier="check", category="fall", at=ago(hours=1))
    TurnFactory(resident=garden.arthur, conversation=doubt.conversation, text="No", tier="note", category="fall")
    assert "To follow up: Arthur said “I had a tumble” at" in prose(written("handover for Garden")[1])


def test_records_that_disagree_are_set_side_by_side(garden):
    garden.margaret.notes.create(text="Slept well.", written_at=garden.at(3, 7))
    garden.margaret.notes.create(text="Slept well again.", written_at=garden.at(7, 7))
    _, work = written("how has Margaret been sleeping?")
    [conflict] = next(one.claims for one in work.sections if one.heading == "Where the records disagree")
    assert [cited.quote for cited in conflict.evidence] == ["Slept well.", "I can't sleep"]


def test_a_timeline_is_in_order_and_keeps_words_apart_from_findings(garden):
    exchange(garden.margaret, "I feel dizzy", garden.fall.raised_at - timedelta(minutes=20))
    _, work = written("incident timeline for Margaret's fall")
    assert [claim.text for claim in work.sections[1].claims] == [
        "13:40 – Margaret said “I feel dizzy”.",
        "14:00 – Margaret said “I have fallen”, which raised an urgent alert about a fall.",
        "14:00 – Sam Okafor answered and was on the way.",
        "14:15 – Sam Okafor closed the alert as “Seen by the nurse or doctor” and recorded: “No injury found.”",
    ]


def test_a_family_update_drops_a_name_typed_without_its_stroked_letter(garden):
    ResidentFactory(unit=garden.unit, first_name="Bjørn", last_name="Lund", room="2")
    garden.margaret.notes.create(text="Played cards with Bjorn.", for_family=True, written_at=ago(days=6))
    said = prose(written("family update for Margaret")[1])
    assert "Ate all of her lunch." in said
    assert "cards" not in said


def test_a_family_update_holds_no_transcript_no_safeguarding_and_nobody_else(garden):
    lead = garden.nurse
    lead.role = "safeguarding_lead"
    lead.save()
    for text in ("Tea with arthur.", "Upset by the lady in room 9.", "Mr Penrose's visitor came."):
        garden.margaret.notes.create(text=f"Xyzzy. {text}", for_family=True, written_at=ago(days=6))
    closed_alert(garden.margaret, lead, "abuse", "Xyzzy hit me", ago(days=1), note="Xyzzy")
    closed_alert(garden.margaret, lead, "fall", "I fell", ago(days=7), note="Xyzzy: found by Arthur.")
    garden.margaret.notes.create(text="Xyzzy is not to go in alone.", written_at=ago(hours=20))
    report, work = written("family update for Margaret", lead)
    shown = json.dumps(composition.as_json(work)).lower()
    assert [word for word in ("xyzzy", "arthur", "abuse", "safeguard", "turn:", "i have fallen") if word in shown] == []
    assert "Ate all of her lunch." in prose(work)
    assert "Clara called staff for Margaret 3 times." in prose(work)
    assert not report.restricted


def test_a_subject_that_clara_does_not_keep_is_answered_only_from_notes(garden):
    exchange(garden.margaret, "My blood pressure is perfect", ago(days=1))
    assert written("Margaret's blood pressure")[1].outcome == "insufficient_evidence"
    garden.margaret.notes.create(text="Blood pressure 130/80.", written_at=ago(days=1))
    _, work = written("Margaret's blood pressure")
    assert "“Blood pressure 130/80.”" in work.claims[0].text
    assert "perfect" not in prose(work)


def test_a_request_for_guidance_quotes_the_library(garden):
    document = Document.objects.create(name="falls.md", title="Falls policy", state="ready")
    passage = document.passages.create(
        position=0, heading="After a fall", text="After a fall, do not move the resident."
    )
    _, work = written("What does the policy say to do after a fall?")
    assert [(one.source, one.quote) for one in work.claims[0].evidence] == [(f"document:{passage.pk}", passage.text)]
    assert work.charter.people == ()
