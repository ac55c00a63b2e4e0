import pytest
from django.urls import reverse
from playwright.sync_api import expect

from caregivers.models import Role
from caregivers.models.flags import Flag
from tests.browser.axe import violations
from tests.factories import ResidentFactory, StaffFactory, TurnFactory

pytestmark = pytest.mark.slow


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_admitting_pairing_and_consent(screen_of, new_page):
    nurse = screen_of(StaffFactory(role=Role.NURSE), "phone")
    nurse.goto(reverse("residents"))
    nurse.get_by_role("link", name="Admit a resident").click()
    nurse.get_by_label("First name").fill("Ivy")
    nurse.get_by_label("Record id").fill("A1")
    nurse.get_by_label("Or a new unit").fill("Oak")
    press(nurse, "Admit")
    nurse.get_by_role("link", name="Pair a tablet").click()
    press(nurse, "Make a pairing code")

    tablet = new_page("tablet")
    tablet.goto(reverse("pair"))
    tablet.get_by_label("Pairing code").fill(nurse.locator("[data-pairing-code]").inner_text())
    press(tablet, "Pair")
    expect(nurse.locator("#paired")).to_contain_text("Online")
    assert violations(nurse) == []
    expect(tablet.get_by_role("textbox")).to_be_hidden()

    nurse.get_by_role("link", name="Profile").click()
    nurse.get_by_role("link", name="Record consent").click()
    nurse.get_by_label("Given by the resident").check()
    press(nurse, "Record the decision")
    expect(tablet.get_by_role("textbox")).to_be_visible()


def test_today_updates_without_taking_focus_or_showing_a_sign_in_page(screen_of):
    margaret, _ = ResidentFactory(), ResidentFactory(first_name="Ivy", last_name="Lee")
    page = screen_of(StaffFactory(role=Role.NURSE))
    page.goto(reverse("today"))
    look_again = "document.dispatchEvent(new Event('visibilitychange'))"

    page.get_by_label("Name or room").press_sequentially("marg")
    expect(page.locator("#glances")).not_to_contain_text("Ivy")
    expect(page.get_by_label("Name or room")).to_be_focused()

    page.locator(f"#resident-{margaret.pk}").focus()
    TurnFactory(resident=margaret, text="I miss home", emotion="sad", tier="note", category="homesick")
    page.evaluate(look_again)
    expect(page.locator("#glances")).to_contain_text("Sad")
    expect(page.locator(f"#resident-{margaret.pk}")).to_be_focused()

    page.get_by_role("button", name="Tick off").click()
    expect(page.locator("#waiting")).to_contain_text("Nothing to hand over")
    expect(page.get_by_label("Name or room")).to_have_value("marg")

    page.context.clear_cookies(name="sessionid")
    page.evaluate(look_again)
    expect(page.get_by_text("This page has stopped updating")).to_be_visible()
    expect(page.get_by_label("Password")).to_have_count(0)


@pytest.mark.slow
def test_every_page_passes_axe(screen_of):
    resident = ResidentFactory()
    said = TurnFactory(resident=resident, emotion="sad", tier="note", category="grief")
    reply = TurnFactory(resident=resident, conversation=said.conversation, speaker="clara", reply_to=said)
    flag = Flag.objects.create(turn=reply, reason="untrue")
    note = resident.notes.create(text="Likes coffee", amends=resident.notes.create(text="Likes tea"))
    topic = resident.comfort_topics.create(topic="roses")
    pages = {
        **dict.fromkeys(["today", "handover", "flags", "residents", "admit_resident"], ()),
        **dict.fromkeys(["resident", "record_consent", "notes", "conversations"], (resident.pk,)),
        "amend_note": (resident.pk, note.pk),
        "edit_comfort_topic": (resident.pk, topic.pk),
        "transcript": (said.conversation_id,),
        "flag_reply": (reply.pk,),
        "review_flag": (flag.pk,),
    }
    page, found = screen_of(StaffFactory(role=Role.MANAGER)), []
    for name, arguments in pages.items():
        assert page.goto(reverse(name, args=arguments)).ok
        found += [f"{name}: {violation}" for violation in violations(page)]
    assert found == []


def test_the_api_reference_works_from_our_own_files(screen_of, site):
    ResidentFactory(record_id="A1")
    page, fetched = screen_of(StaffFactory(role=Role.NURSE)), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(reverse("api:docs"))
    operation = page.locator("#operations-residents-residents_list")
    expect(operation).to_be_visible()
    assert violations(page) == []
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text('"record_id": "A1"')
    assert [url for url in fetched if not url.startswith((site.url, "data:"))] == []
