import pytest
from playwright.sync_api import expect

from companion.models import Alert
from tests.browser.axe import violations
from tests.moderator.sitting import BREAD, Sitting

pytestmark = pytest.mark.slow


def test_two_residents_and_a_facilitator(site, screen_of, tablet_of):
    sitting = Sitting()
    margaret, arthur = tablet_of(sitting.margaret), tablet_of(sitting.arthur, "phone")
    staff = screen_of(sitting.carer)
    staff.goto("/portal/circles/new/")
    staff.get_by_label("Theme").select_option(label=str(sitting.theme))
    for name in ("Margaret Hale", "Arthur Penrose"):
        staff.get_by_label(name).check()
    staff.get_by_role("button", name="Gather the circle").click()
    for tablet in (margaret, arthur):
        tablet.goto("/chat/")
        tablet.get_by_role("button", name="Join").click()
        expect(tablet.get_by_text("will begin soon")).to_be_visible()
    staff.get_by_role("button", name="Start").click()

    expect(margaret.get_by_text("Clara (AI)").first).to_be_visible()
    margaret.get_by_role("textbox").fill(BREAD)
    margaret.get_by_role("textbox").press("Enter")
    expect(arthur.locator(".line-member")).to_contain_text(BREAD)
    expect(staff.get_by_text("High engagement", exact=True)).to_be_visible()

    staff.get_by_role("button", name="Call on Arthur").click()
    expect(arthur.get_by_text("Your turn")).to_be_visible()
    assert violations(arthur) + violations(staff) == []
    arthur.get_by_role("button", name="Pass").click()
    expect(staff.get_by_text("Passed", exact=True)).to_be_visible()

    staff.get_by_role("button", name="End").click()
    expect(margaret.get_by_text("The circle has finished")).to_be_visible()
    expect(margaret.locator(".line-moderator").last).to_contain_text("bread")
    expect(staff.get_by_text("Margaret took 1 turn")).to_be_visible()
    margaret.get_by_role("button", name="Back to Clara").click()
    expect(margaret.get_by_role("heading", name="Welcome, Margaret")).to_be_visible()


def test_a_lone_resident_starts_a_circle_and_help_still_works(site, tablet_of):
    tablet = tablet_of(Sitting().margaret)
    tablet.goto("/chat/")
    tablet.get_by_role("button", name="Group chat with AI companions").click()
    expect(tablet.get_by_text("Clara (AI)").first).to_be_visible()
    tablet.get_by_role("button", name="Help", exact=True).click()

    expect(tablet.get_by_text("Clara, just to you")).to_be_visible()
    assert Alert.objects.get().category == "help"


def test_the_lounge_takes_words_for_whoever_is_marked_and_hides_an_emergency(site, screen_of):
    sitting = Sitting()
    lounge = screen_of(sitting.carer)
    lounge.goto(f"/portal/circles/{sitting.plan(shared_screen=True).pk}/lounge/")
    lounge.get_by_role("button", name="Start").click()
    expect(lounge.get_by_text("Clara (AI)").first).to_be_visible()
    for words in ("Fish and chips", "I have a pain in my chest"):
        lounge.get_by_label("What they said").fill(words)
        lounge.get_by_role("radiogroup").get_by_text("Arthur").click()
        # The speaker's name has the focus, and Enter must add the words and not press Help.
        lounge.keyboard.press("Enter")
        expect(lounge.get_by_label("What they said")).to_be_empty()

    expect(lounge.locator("#notice")).to_contain_text("kept off this screen")
    expect(lounge.locator("#status")).to_contain_text("I am calling someone")
    expect(lounge.get_by_role("alert")).not_to_contain_text("Arthur")
    expect(lounge.locator(".line-member")).to_have_text(["ArthurFish and chips"])
    assert (Alert.objects.get().resident, Alert.objects.get().where) == (sitting.arthur, "Lounge")
    assert violations(lounge) == []
