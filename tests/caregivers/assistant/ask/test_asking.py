import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from caregivers.assistant.ask.actions import ask
from caregivers.assistant.ask.api import CitedAnswerSerializer
from caregivers.assistant.library.actions import add_document
from caregivers.assistant.models.questions import UnansweredQuestion
from tests.caregivers.assistant.library.files import FIRE, WHERE, policy
from tests.factories import ResidentFactory, StaffFactory
from tests.fakes.messages_api import MessagesAPI

BATTERIES = "Where are the spare hearing aid batteries kept?"


def test_the_command_answers_every_line_even_a_bad_one(fire_policy, tmp_path):
    (file := tmp_path / "q.txt").write_text(f"{WHERE}\n\n{'x' * 1001}\nI have a sore throat\n{BATTERIES}")
    with pytest.raises(CommandError, match="Line 3"):
        call_command("ask", file=str(file), json=True, stdout=(out := StringIO()))
    rows = [json.loads(line) for line in out.getvalue().splitlines()]
    assert [row["answered"] for row in rows] == [True, False, False, False]
    assert (rows[0]["citations"][0]["document"], rows[0]["citations"][0]["quote"]) == ("fire.md", FIRE)
    assert rows[2]["query_intent"] == "personal_health"
    assert rows[3]["suggestions"]


def test_the_command_names_a_source_once_however_many_of_its_passages_are_quoted(home):
    doors = [f"The fire assembly point for door {number} is by the oak tree in the car park." for number in range(9)]
    add_document(name="fire.md", content=policy("\n\n".join(doors)), actor="The console")
    assert len({cited.passage for cited in ask(question=WHERE, reader=None).answer.citations}) > 1
    call_command("ask", WHERE, stdout=(out := StringIO()))
    assert out.getvalue().count("fire.md") == 1


def test_the_api_answers_as_its_schema_says_and_links_to_the_quote(fire_policy, manager, client):
    answer = client.post("/api/v1/ask/", {"question": WHERE}, content_type="application/json").json()
    assert answer.keys() == CitedAnswerSerializer().fields.keys()
    assert f"<mark>{FIRE}</mark>" in client.get(answer["citations"][0]["url"]).text
    assert client.post("/api/v1/ask/", {"question": " "}).status_code == 400
    assert client.post("/api/v1/ask/", {"question": WHERE, "resident": "nobody"}).status_code == 400


def test_a_documents_markup_stays_text(manager, client):
    add_document(name="fire.md", content=policy("The fire assembly point is the <b>car park</b>."), actor=manager)
    page = client.post("/portal/ask/", {"question": WHERE}).text
    assert "&lt;b&gt;car park" in page
    assert "<b>" not in page


@pytest.mark.parametrize("who", ["A resident", "Margaret"])
def test_an_emergency_gets_the_homes_instruction_first(home, manager, client, who):
    ResidentFactory()
    question = f"{who} has collapsed and is not breathing"
    assert ask(question=question, reader=manager).as_json()["answer"].startswith(home.emergency_instruction)
    page = client.post("/portal/ask/", {"question": question}).text
    assert page.index(home.emergency_instruction) < page.index("Your question")


def test_managers_see_what_went_unanswered_but_nothing_personal(fire_policy, manager, client):
    ResidentFactory(first_name="Arthur", last_name="Penrose")
    carer = StaffFactory()
    personal = ["I have a sore throat", "where are arthur's batteries", "Does Mrs Unknown wear a wig?", "Penrose wig?"]
    for question in [BATTERIES, BATTERIES.lower(), WHERE, "Hello", *personal]:
        ask(question=question, reader=carer)
    assert list(UnansweredQuestion.objects.values_list("text", "times")) == [(BATTERIES, 2)]
    assert BATTERIES in client.get("/portal/ask/unanswered/").text
    add_document(name="aids.txt", content=b"The spare hearing aid batteries are kept in the office.", actor=manager)
    assert ask(question=BATTERIES, reader=carer).answer.answered
    assert not UnansweredQuestion.objects.exists()


@pytest.mark.parametrize("consent", [True, False])
def test_a_question_about_a_resident_reaches_a_model_only_with_consent(fire_policy, manager, settings, consent):
    resident = ResidentFactory(outside_model_consent=consent)
    resident.notes.create(text="Slept well.")
    with MessagesAPI(json.dumps({"claims": [{"text": FIRE, "passage": 1, "quote": FIRE}]})) as api:
        settings.CLARA_LLM_BASE_URL, settings.CLARA_LLM_IN_BUILDING = api.url, False
        assert ask(question="How did Margaret sleep?", reader=manager).answer.answered
        assert not api.requests
        answer = ask(question=WHERE, reader=manager, resident=resident).answer
    assert (answer.answered, answer.source, len(api.requests)) == (True, "model" if consent else "extract", consent)
