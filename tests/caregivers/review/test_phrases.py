import pytest
from django.urls import reverse

from companion.models import TriggerPhrase
from tests.factories import StaffFactory, TurnFactory


def add(client, phrase, **buttons):
    return client.post(reverse("trigger_phrases"), {"phrase": phrase, "category": "toilet", **buttons})


def test_a_phrase_is_heard_from_when_it_is_added_until_it_is_removed(client, nurse):
    def layer():
        return (
            client.post(reverse("rehearse"), {"said": "Time to VISIT the vicar!"}).context["turns"][0]["decision"].layer
        )

    add(client, "visit  the vicar")
    assert layer() == "This home's trigger phrase"
    client.post(reverse("remove_trigger_phrase", args=[TriggerPhrase.objects.get(added_by=nurse).pk]))
    assert layer() != "This home's trigger phrase"


def test_a_common_phrase_is_added_only_after_its_own_warning(client, nurse):
    assert "would cry wolf" in add(client, "tea", despite_warning="garden").text
    assert not TriggerPhrase.objects.exists()
    add(client, "tea", despite_warning="tea")
    assert TriggerPhrase.objects.get().phrase == "tea"


def test_what_is_common_in_this_home_warns_too(client, nurse, resident):
    TurnFactory.create_batch(3, resident=resident, text="Up the Wanderers, I say")
    TurnFactory(resident=resident, text="Up the Wanderers", restricted=True)
    assert "in 3 of this home's last 3 messages" in add(client, "up the wanderers").text


@pytest.mark.parametrize(
    ("phrase", "fault"), [("?!", "at least one word"), ("Spend a penny!", "already listed"), ("a" * 121, "at most 120")]
)
def test_a_useless_phrase_is_refused(client, nurse, phrase, fault):
    TriggerPhrase.objects.create(phrase="spend a penny", category="toilet")
    assert fault in add(client, phrase).text


def test_a_carer_cannot_change_them(client, home):
    client.force_login(StaffFactory())
    kept = TriggerPhrase.objects.create(phrase="spend a penny", category="toilet")
    assert add(client, "visit the vicar").status_code == 403
    assert client.post(reverse("remove_trigger_phrase", args=[kept.pk])).status_code == 403
