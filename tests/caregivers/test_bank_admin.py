import pytest

from companion.models import BankEntry
from tests.factories import ResidentFactory, StaffFactory, TurnFactory

BANK = "/admin/companion/bankentry/"
ENTRY = {"intent": "reassurance", "subtype": "general", "text": "I am here with you, {name}.", "tags": "Night, short"}


@pytest.fixture
def entry(client, home):
    client.force_login(StaffFactory(role="curator", name="Tom Reyes"))
    client.post(f"{BANK}add/", ENTRY)
    return BankEntry.objects.get()


def test_an_entry_that_breaks_its_contract_is_refused_with_the_reason(client, entry):
    page = client.post(f"{BANK}add/", {**ENTRY, "text": "I am here with you, and"})

    assert "Clara cannot say this" in page.text
    assert "I am here with you, and" in page.text
    assert BankEntry.objects.count() == 1


def test_new_wording_clears_approval_and_a_new_tag_does_not(client, entry):
    client.post(BANK, {"action": "approve", "_selected_action": [entry.pk]})
    client.post(f"{BANK}{entry.pk}/change/", {**ENTRY, "tags": "calm"})
    assert "Approved by Tom Reyes" in client.get(BANK).text

    client.post(f"{BANK}{entry.pk}/change/", {**ENTRY, "text": "I am right here with you."})
    assert BankEntry.objects.get().approved_by is None


def test_a_curator_previews_filters_and_withdraws(client, entry):
    def listed(**filters):
        return client.get(BANK, filters).context["cl"].result_count

    preview = client.get(f"{BANK}{entry.pk}/change/").text.split('class="bank-preview"')[1][:80]
    assert "I am here with you" in preview
    assert "{name}" not in preview
    assert [listed(tag="night"), listed(status="withdrawn")] == [1, 0]

    client.post(BANK, {"action": "withdraw", "_selected_action": [entry.pk]})
    assert listed(status="withdrawn") == 1


def test_session_logs_show_traces_and_cannot_be_changed(client, home):
    turn = TurnFactory(resident=ResidentFactory(), text="<b>Hello</b>", trace={"rule": "a_greeting"})
    log = f"/admin/companion/conversation/{turn.conversation_id}"
    client.force_login(StaffFactory(role="manager"))
    page = client.get(f"{log}/change/").text

    assert "&lt;b&gt;Hello" in page
    assert "a_greeting" in page
    assert [client.post(f"{log}/{step}/").status_code for step in ("change", "delete")] == [403, 403]
