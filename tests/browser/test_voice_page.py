"""Voice where the server has no speech models: the device's own voices, and text."""

from playwright.sync_api import expect

from companion.models import Device
from tests.browser.resident_page import PROFILE, VOICES, ScriptedServer, lines, say, spoken, until
from tests.factories import ResidentFactory, StaffFactory


def test_replies_are_read_on_the_device_and_an_emergency_interrupts_a_story(tablet_of):
    page = tablet_of(ResidentFactory())
    page.add_init_script(VOICES)
    server = ScriptedServer(page, voice=PROFILE)
    server.reply("a", "A boat came in. 💛 The tide turned. The gulls slept.")
    assert spoken(page, 1) == [["A boat came in.", "On the device", 0.7]]
    page.evaluate("line.onend()")
    spoken(page, 2)
    server.reply("b", "I am calling someone.", urgent=True)
    assert [line[0] for line in spoken(page, 4)][1:] == ["The tide turned.", "cut off", "I am calling someone."]

    page.get_by_role("button", name="Stop").click()
    page.get_by_role("button", name="Again").click()
    assert [line[0] for line in spoken(page, 6)][4:] == ["cut off", "I am calling someone."]


def test_without_a_microphone_text_works_and_staff_see_why(tablet_of, client):
    resident = ResidentFactory(text_size="largest")
    page = tablet_of(resident, service_workers="block")
    page.route("**/voice/", lambda route: route.fulfill(json={"listening": True, "speaking": False}))
    page.add_init_script("navigator.mediaDevices.enumerateDevices = async () => []")
    page.goto("/chat/")
    say(page, "Hello")
    expect(lines(page, "resident")).to_have_text(["Hello"])
    assert lines(page, "resident").evaluate("line => parseFloat(getComputedStyle(line).fontSize)") > 40
    until(page, lambda: Device.objects.get().microphone)

    expect(page.get_by_role("button", name="Talk", exact=True)).to_be_hidden()
    client.force_login(StaffFactory(units=[resident.unit]))
    tablets = client.get(f"/portal/residents/{resident.pk}/devices/").text
    assert "has no microphone" in tablets
    assert "<strong>Voice:</strong>" in tablets
