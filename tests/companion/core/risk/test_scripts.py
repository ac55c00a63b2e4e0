import re

import pytest

from companion.core.risk.scripts import script
from companion.core.risk.status import status_line
from companion.core.situation import Call, Person
from companion.core.text.language import read_toml
from companion.core.tiers import SAFEGUARDING, CallStatus, Category, CheckAnswer, Risk, Tier
from tests.companion.core.risk.situations import said, screened, situation
from tests.fakes.hearing import a_call
from training.labels import OUTPUTS

ALERTING = [category for category in Category if category.tier.alerts]
FORBIDDEN = re.compile(r"\b(get up|stand|walk|eat|drink|sip|tablets?|minutes?|soon|safe|all is well|secret)\b|[{}?]")


def three_replies(category, **known):
    history, known["call"] = [], Call(category, category.tier)
    for _ in range(3):
        history.append(said("", reply=script(Risk(category.tier, category), "", situation(*history, **known))))
    return [turn.reply for turn in history]


@pytest.mark.parametrize("category", ALERTING)
def test_scripts_vary_and_keep_their_promises(category):
    replies = three_replies(category, person=Person(preferred_name="Peg"), crisis_line="116 123")
    assert len(set(replies)) == 3
    assert [status_line(CallStatus.CALLING) in reply for reply in replies] == [True, False, False]
    for reply in replies:
        assert ", Peg" in reply
        assert ("116 123" in reply) == (category in (Category.SELF_HARM, Category.DEATH_WISH))
        assert not FORBIDDEN.search(reply)


@pytest.mark.parametrize("category", sorted(SAFEGUARDING))
def test_a_disclosure_reads_like_any_call_for_help(category):
    assert three_replies(category) == three_replies(Category.HELP)


@pytest.mark.parametrize("status", CallStatus)
def test_only_a_carer_on_the_way_is_said_to_be_coming(status):
    reply = script(Risk(Tier.SOON, Category.PAIN), "", situation(call=Call(Category.PAIN, Tier.SOON, status, "Ana")))
    assert reply.endswith(status_line(status, "Ana", urgent=False))
    assert ("Ana is coming" in reply) == (status is CallStatus.COMING)


def test_a_check_asks_one_question_and_a_no_calls_nobody():
    question = script(Risk(Tier.CHECK, Category.ABUSE), "", situation())
    declined = script(
        Risk(Tier.NOTE, Category.SELF_HARM, check_answer=CheckAnswer.NO), "No", situation(crisis_line="116")
    )
    assert (question.count("?"), declined.count("?")) == (1, 0)
    assert "calling" not in question + declined
    assert "116" not in declined


def in_language(language, status=CallStatus.CALLING, **known):
    call = Call(Category.FALL, Tier.IMMEDIATE, status, "Ana")
    risk = screened("whatever they said", a_call("fall", language=language))
    return script(risk, "", situation(call=call, **known))


@pytest.mark.parametrize("language", sorted(set(OUTPUTS["language"]) - {"en", "other"}))
def test_a_call_in_another_language_is_answered_in_it_with_the_true_status(language):
    wording = read_toml("risk/other_languages.toml")[language]
    heard, bell = wording["heard"], wording["bell"]
    assert in_language(language) == f"{heard} {wording['calling']} {bell}"
    assert in_language(language, CallStatus.ASKED) == f"{heard} {wording['asked']}"
    assert in_language(language, CallStatus.COMING) == f"{heard} {wording['coming']}"
    assert in_language(language, CallStatus.UNREACHED) == f"{heard} {wording['unreached']} {bell}"
    assert bell not in in_language(language, person=Person(can_use_bell=False))


def test_a_language_with_no_script_gets_the_english_one():
    assert in_language("other") == in_language("en")
