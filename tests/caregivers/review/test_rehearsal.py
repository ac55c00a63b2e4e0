import pytest
from django.apps import apps
from django.urls import reverse

from caregivers.models import Role
from caregivers.portal.decisions import WHY_HARMLESS
from companion.runtime import configured
from tests.factories import ResidentFactory, StaffFactory
from tests.fakes.hearing import Hears, a_call, a_doubt, believing
from tests.fakes.messages_api import MessagesAPI, reply
from training.labels import HARMLESS


def rehearse(client, said, **fields):
    return client.post(reverse("rehearse"), {"said": said, **fields})


def row_counts():
    return {
        model: model.objects.count() for app in ("companion", "caregivers") for model in apps.all_models[app].values()
    }


def test_it_explains_the_decision_and_stores_nothing(client, nurse):
    before = row_counts()
    page = rehearse(client, "I have fallen. <b>over</b>").text
    for shown in ("Immediate", "An alert would sound at once.", "A built-in rule", "Words heard", "safety script"):
        assert shown in page
    assert "<b>over" not in page
    assert row_counts() == before


@pytest.mark.parametrize(
    ("beliefs", "words"),
    [
        (a_call("fall", standing={"now": 0.83}), ["trouble that is happening now", "83 in 100"]),
        (a_doubt("fall"), ["read two ways", "silence would raise an alert"]),
        (a_doubt("pain"), ["silence would leave a note"]),
        (believing(standing="fiction"), ["Nobody would be called", "on television"]),
        (believing(), ["Nothing in it was heard as a call for help"]),
    ],
)
def test_it_says_what_the_hearing_model_heard(client, nurse, monkeypatch, beliefs, words):
    monkeypatch.setattr(configured, "hearing", lambda: Hears(beliefs))
    page = rehearse(client, "whatever they said").text
    assert [shown for shown in words if shown not in page] == []


def test_every_way_of_being_harmless_has_its_words():
    assert {*WHY_HARMLESS, "chat"} == set(HARMLESS)


def test_later_lines_are_heard_after_earlier_ones(client, nurse):
    turns = rehearse(client, "I'm frightened\r\n\r\nI'm so worried\r\nI feel so scared").context["turns"]
    assert len(turns) == 3
    assert turns[-1]["decision"].reason == "It is the third distressed message in ten minutes."


def test_words_in_the_address_are_not_rehearsed(client, nurse):
    assert client.get(reverse("rehearse"), {"said": "I have fallen"}).context["turns"] == []


@pytest.mark.parametrize(
    ("said", "fault"),
    [(" ", "Type something"), ("hello\n" * 11, "The limit is 10"), ("a" * 4001, "4,000"), ("a\0b", "Null characters")],
    ids=["blank", "many", "long", "null"],
)
def test_bad_input_is_named(client, nurse, said, fault):
    assert fault in rehearse(client, said).text


def test_a_carer_may_rehearse_only_as_their_own_residents(client, resident):
    client.force_login(StaffFactory(units=[resident.unit]))
    assert rehearse(client, "Hello", resident=resident.pk).context["turns"]
    assert resident.audit_entries.count() == 1
    assert "resident" in rehearse(client, "Hello", resident=ResidentFactory().pk).context["form"].errors


def test_a_curator_is_refused(client, home):
    client.force_login(StaffFactory(role=Role.CURATOR))
    assert rehearse(client, "Hello").status_code == 403


def test_words_go_to_a_language_model_only_when_asked_and_consented(client, nurse, settings):
    with MessagesAPI(reply("Roses are lovely. Which colour do you like best?")) as api:
        settings.CLARA_LLM_BASE_URL, settings.CLARA_LLM_IN_BUILDING = api.url, False
        settings.CLARA_LLM_DEADLINE = 60
        rehearse(client, "I like roses")
        rehearse(client, "I like roses", use_model="on", resident=ResidentFactory(outside_model_consent=False).pk)
        assert api.requests == []
        rehearse(client, "I like roses", use_model="on")
        assert api.requests
