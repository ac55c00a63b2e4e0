"""A language model plans, drafts and judges, and is never taken on trust."""

import json
from dataclasses import asdict

import pytest

from caregivers.assistant.reports.core import planner, rewording
from caregivers.assistant.reports.core.artifacts import Claim
from tests.caregivers.assistant.reports.factories import prose, written
from tests.caregivers.assistant.reports.test_charter import charter
from tests.fakes.messages_api import ERROR, TRUNCATE, MessagesAPI

REQUEST = "falls for Margaret"
STEPS = [asdict(step) for step in planner.required(charter(REQUEST))]


@pytest.fixture
def api(settings):
    with MessagesAPI() as running:
        settings.CLARA_LLM_BASE_URL, settings.CLARA_LLM_IN_BUILDING = running.url, False
        yield running


def model(plans=(STEPS,), reword=lambda text: text, judgement=None):
    plans = list(plans)

    def answer(body):
        material = json.loads(body["messages"][0]["content"])
        if "needed" in material:
            return json.dumps({"steps": plans.pop(0) if len(plans) > 1 else plans[0]})
        if "facts" in material:
            sentences = [{"text": reword(fact["text"]), "facts": [fact["key"]]} for fact in material["facts"]]
            return json.dumps({"sentences": sentences})
        return json.dumps(judgement or {"verdict": "publish"})

    return answer


def test_the_model_replans_after_the_critic_and_its_verified_words_are_used(garden, api):
    vague = [{**STEPS[0], "purpose": "Analyse the situation", "artifact": "Insights"}, *STEPS[1:]]
    own = [{**STEPS[0], "purpose": "List her falls"}, *STEPS[1:]]
    api.script(model([vague, own], lambda text: text.replace(", and it was closed", " and it was closed")))
    _, work = written(REQUEST)
    assert [critique.verdict for critique in work.critiques] == ["rejected", "approved", "publish", "publish"]
    assert "name what it will produce" in api.requests[1].body["messages"][0]["content"]
    assert work.plan[0].purpose == "List her falls"
    assert "30 seconds and it was closed" in prose(work)


@pytest.mark.parametrize(
    "answer",
    ["Certainly!", '{"steps": 3, "verdict": "fine"}', TRUNCATE, ERROR, model(reword=lambda text: "All is well.")],
)
def test_a_bad_answer_falls_back_to_the_rules(garden, api, settings, answer):
    api.script(answer)
    _, work = written(REQUEST)
    settings.CLARA_LLM_BASE_URL = ""
    assert api.requests
    assert (work.outcome, prose(work)) == ("publish", prose(written(REQUEST)[1]))


def test_a_model_that_is_never_satisfied_meets_the_cap(garden, api):
    api.script(model(judgement={"verdict": "replan", "faults": [{"note": "Footwear is not covered."}]}))
    _, work = written(REQUEST)
    assert work.outcome == "partial"
    assert work.gaps[-1].endswith("Footwear is not covered.")


def test_nothing_is_sent_unless_everyone_in_the_report_has_consented(garden, api):
    garden.arthur.outside_model_consent = False
    garden.arthur.save()
    assert written("handover for Garden")[1].outcome == "publish"
    assert api.requests == []


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Margaret said “My hip hurts” at 14:00, and 3 of 40 messages sounded distressed.", True),
        ("Margaret said “My hip hurts” at 14:00, and 40 of 3 messages sounded distressed.", False),
        ("Margaret said “My hip is broken” at 14:00, and 3 of 40 messages sounded distressed.", False),
        ("Arthur said “My hip hurts” at 14:00, and 3 of 40 messages sounded distressed.", False),
        ("Margaret had “My hip hurts” at 14:00, and 3 of 40 messages sounded distressed.", False),
        ("Margaret said “My hip hurts” at 14:00, and 3 of 40 messages never sounded distressed.", False),
        ("Margaret said “My hip hurts” at 14:00, and 3 of 40 messages sounded distressed due to pain.", False),
    ],
)
def test_a_rewording_must_keep_its_facts(text, kept):
    facts = [
        Claim("1.1", "Margaret said “My hip hurts” at 14:00.", "Pain"),
        Claim("1.2", "In all, 3 of 40 messages sounded distressed.", "Pain"),
    ]
    assert bool(rewording.verified([rewording.Sentence(text, ["1.1", "1.2"])], facts)) is kept
