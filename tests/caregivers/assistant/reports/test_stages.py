"""The critic, the digest and the judge."""

from dataclasses import replace

import pytest
from django.utils import timezone

from caregivers.assistant.reports.core import charter, digest, planner, process
from caregivers.assistant.reports.core.artifacts import Claim, Digest, Draft, Evidence, Request, Stage, Step, Work
from caregivers.assistant.reports.core.critic import criticise
from caregivers.assistant.reports.core.desk import NoIntent
from caregivers.assistant.reports.home_records import HomeRecords
from caregivers.assistant.reports.queries import directory_for
from companion.models import Turn
from tests.caregivers.assistant.reports.factories import prose, written
from tests.caregivers.assistant.reports.test_charter import charter as framed
from tests.factories import call_for_help

REVIEW = framed("care plan review for Margaret")
PLAN = planner.required(REVIEW)


def begun(text):
    return Work(charter.frame(Request(text), directory_for(None, timezone.now()), timezone.now(), "Europe/London"))


def run(work, until=Stage.DONE):
    while work.stage is not until:
        work = process.advance(work, HomeRecords(work.charter, None))
    return work


def verdicts(work):
    return [critique.verdict for critique in work.critiques if critique.by == process.JUDGE]


@pytest.mark.parametrize(
    ("plan", "rule"),
    [
        ([replace(PLAN[0], purpose="Analyse how she is", artifact="Insights"), *PLAN[1:]], "vague"),
        ([PLAN[0], planner.step_for("alerts", REVIEW, "falls"), *PLAN[1:]], "overlap"),
        ([replace(PLAN[0], purpose="List the alerts and count the notes"), *PLAN[1:]], "atomic"),
        ([replace(PLAN[0], intent="alerts"), *PLAN[1:]], "intent"),
        ([replace(PLAN[0], retrieval="the_internet"), *PLAN], "executable"),
        (PLAN[1:], "coverage"),
        (PLAN[::-1], "order"),
        (PLAN * 6, "budget"),
    ],
)
def test_the_critic_rejects_a_plan_and_its_notes_mend_it(plan, rule):
    faults = criticise(plan, REVIEW)
    assert rule in {fault.rule for fault in faults}
    assert criticise(planner.revise(plan, faults, REVIEW), REVIEW) == []


def test_the_critic_stops_a_narrow_request_from_becoming_a_summary():
    narrow = framed("Margaret's blood pressure")
    plan = [planner.step_for("mood", narrow), *planner.required(narrow)]
    assert [fault.rule for fault in criticise(plan, narrow)] == ["aligned"]


def test_the_rule_based_plan_is_sent_back_when_two_topics_overlap(garden):
    _, work = written("Margaret's mood in the evenings")
    assert [critique.verdict for critique in work.critiques] == ["rejected", "approved", "publish"]


def test_a_retrieval_without_an_intent_is_blocked(garden):
    work = run(begun("care plan review for Margaret"), Stage.EXECUTE)
    with pytest.raises(NoIntent):
        run(replace(work, plan=(replace(work.plan[0], intent=""),)))


def test_the_scratchpad_is_emptied_into_the_digest(garden):
    work = run(begun("care plan review for Margaret"), Stage.DIGEST)
    assert work.scratchpad
    work = run(work, Stage.EXECUTE)
    assert work.scratchpad == ()
    assert f"alert:{garden.fall.pk}" in digest.render(work.digest)


def test_a_full_digest_is_folded_and_loses_no_citation():
    drafts, memory = [], Digest()
    for step in range(1, 51):
        claims = [
            Claim("", "word " * 60, "", (Evidence(f"note:{step}{n:03}", "", (0, 0), ""),), lead=n < 3)
            for n in range(40)
        ]
        drafts.append(Draft(Step("", "", "", "", ""), tuple(claims)))
        memory = digest.absorb(memory, drafts[-1], step, ())
        assert digest.size(memory) <= digest.BUDGET
    assert len(digest.sources_in(memory, drafts)) == 2000


def test_the_judge_publishes_a_sound_report(garden):
    assert verdicts(run(begun("care plan review for Margaret"))) == ["publish"]


@pytest.mark.parametrize("fault", ["uncited", "misquoted", "clara", "clinical"])
def test_the_judge_has_an_unsound_sentence_repaired(garden, fault):
    work = run(begun("care plan review for Margaret"), Stage.CONSOLIDATE)
    said, clara = Turn.objects.filter(speaker="resident")[0], Turn.objects.filter(speaker="clara")[0]
    text, turn, quote = {
        "uncited": ("Planted", None, ""),
        "misquoted": ("Planted", said, "I am very well"),
        "clara": ("Planted", clara, clara.text),
        "clinical": ("Planted: this suggests an infection", said, said.text),
    }[fault]
    planted = Claim("9.9", text, "Mood", (Evidence(f"turn:{turn.pk}", quote, (0, 1), ""),) if turn else ())
    work = run(replace(work, drafts=(*work.drafts, Draft(work.plan[0], (planted,)))))
    assert verdicts(work) == ["repair", "publish"]
    assert "Planted" not in prose(work)
    assert "One sentence failed checking and was left out." in work.gaps


def test_the_judge_replans_when_an_alert_is_raised_during_the_writing(garden):
    work = run(begun("handover for Garden"), Stage.JUDGE)
    call_for_help(garden.arthur, "chest", "My chest is tight")
    work = run(work)
    assert verdicts(work) == ["replan", "publish"]
    assert "My chest is tight" in work.sections[0].claims[0].text


@pytest.mark.parametrize(
    "text",
    ["Margaret's blood pressure trend", "his bank balance", "Margaret's dentures", "how has Arthur been sleeping?"],
)
def test_the_judge_finds_insufficient_evidence_and_offers_no_summary(garden, text):
    report, work = written(text)
    assert (verdicts(work), work.sections, report.state) == (["insufficient_evidence"], (), "unsupported")
    assert work.gaps[0].startswith("Nothing about")


def test_the_loop_cap_ends_in_a_partial_report_that_says_what_is_missing(garden):
    work = begun("handover for Garden")
    for category in ("fall", "chest", "pain"):
        work = run(work, Stage.JUDGE)
        call_for_help(garden.arthur, category)
        work = process.advance(work, HomeRecords(work.charter, None))
    work = run(work)
    assert (verdicts(work), work.outcome) == (["replan"] * 3, "partial")
    assert work.gaps[-1] == "Unresolved after 2 revisions: 1 of the period's alerts is not accounted for."
    assert work.sections
