import pytest

from companion.knowledge.bank import usable_entries
from companion.models import BankEntry, Home
from tests.caregivers.portal.pages import OpenForm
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


def in_use():
    return [entry.text for entry in usable_entries(Home.load())]


def test_what_the_home_writes_or_rewords_is_used_only_once_approved(client, entry):
    assert in_use() == []
    assert "Not in use. Not approved" in client.get(BANK).text

    client.post(f"{BANK}{entry.pk}/change/", {**ENTRY, "_approve": ""})
    assert in_use() == [ENTRY["text"]]
    assert "In use. Approved by" in client.get(BANK).text

    client.post(f"{BANK}{entry.pk}/change/", {**ENTRY, "text": "I am right here with you."})
    assert in_use() == []


def test_starter_text_stays_in_use_when_tagged_and_says_when_the_home_leaves_it_out(client, entry):
    BankEntry.objects.update(is_starter=True)
    client.post(f"{BANK}{entry.pk}/change/", {**ENTRY, "tags": "calm"})
    assert in_use() == [ENTRY["text"]]
    assert "In use. Starter text" in client.get(BANK).text

    Home.objects.update(approved_only=True)
    assert "Not in use. Starter text" in client.get(BANK).text


def test_approving_a_withdrawn_entry_leaves_it_withdrawn_and_says_so(client, entry):
    client.post(BANK, {"action": "withdraw", "_selected_action": [entry.pk]})
    page = client.post(BANK, {"action": "approve", "_selected_action": [entry.pk]}, follow=True)
    assert "1 still withdrawn" in page.text
    assert in_use() == []


def test_a_colleagues_wording_is_kept_but_not_approved_unread(client, entry):
    form = OpenForm(client, f"{BANK}{entry.pk}/change/")
    BankEntry.objects.update(text="I am right here with you.")
    form.send(tags="calm", _approve="")
    entry.refresh_from_db()
    assert (entry.text, entry.tags, entry.approved_at) == ("I am right here with you.", "calm", None)


def test_the_list_does_not_approve_wording_that_changed_after_it_was_drawn(client, entry):
    listed = OpenForm(client, BANK, having="select_across")
    BankEntry.objects.update(text="I am right here with you.")
    listed.send(action="approve", _selected_action=entry.pk)
    assert in_use() == []

    OpenForm(client, BANK, having="select_across").send(action="approve", _selected_action=entry.pk)
    assert in_use() == ["I am right here with you."]
