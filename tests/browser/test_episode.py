import pytest
from playwright.sync_api import expect

from companion.models import Alert, AlertEvent
from tests.browser.axe import violations
from tests.browser.test_call_for_help import COUNT_NOTES
from tests.factories import ResidentFactory, StaffFactory, UnitFactory, call_for_help

pytestmark = pytest.mark.slow

HOLD_WAKE_LOCK = "navigator.wakeLock.request = async (kind) => { window.awake = kind; return new EventTarget(); }"


@pytest.fixture
def unit(site):
    return UnitFactory()


@pytest.fixture
def phone_of(new_page, screen_of):
    def open_phone(user, path):
        phone = new_page("phone", has_touch=True)
        phone.add_init_script(COUNT_NOTES)
        phone.add_init_script(HOLD_WAKE_LOCK)
        screen_of(user, page=phone).goto(path)
        phone.get_by_role("heading", level=1).last.click()
        return phone

    return open_phone


def calls(site, unit, category, rooms):
    for room in rooms:
        site.run(call_for_help, resident=ResidentFactory(unit=unit, room=str(room)), category=category)


def test_a_fall_and_help_are_answered_once_and_the_tablet_is_truthful_throughout(site, unit, phone_of, tablet_of):
    resident, carer = ResidentFactory(unit=unit), StaffFactory(units=[unit])
    tablet = tablet_of(resident)
    tablet.goto("/chat/")
    status = tablet.locator("#status")
    tablet.get_by_role("textbox").fill("I've fallen")
    tablet.get_by_role("textbox").press("Enter")
    expect(status).to_contain_text("I am calling")
    expect(tablet.get_by_role("button", name="Group chat")).to_be_hidden()
    tablet.get_by_role("button", name="Help").click()

    phone = phone_of(carer, "/portal/residents/")
    card = phone.get_by_role("article")
    expect(card).to_contain_text("Fall · Called for help")
    phone.wait_for_function("() => window.notes > 0")
    expect(status).to_contain_text("I have asked the staff")

    card.get_by_role("button", name="On my way").tap()
    expect(status).to_contain_text("Sam")
    phone.get_by_role("button", name="Undo").tap()
    expect(status).to_contain_text("I have asked the staff")
    card.get_by_role("button", name="On my way").tap()
    expect(card).to_contain_text("You are on the way")
    expect(status).to_contain_text("Sam")

    card.get_by_role("button", name="I am with them").tap()
    expect(status).to_be_hidden()
    assert not Alert.objects.exclude(next_step_at=None).exists()
    card.get_by_role("button", name="Finish").tap()
    expect(card.get_by_text("I've fallen")).to_be_visible()
    assert violations(phone) == []
    card.get_by_role("button", name="Helped and settled").tap()
    expect(card).to_have_count(0)
    expect(status).to_be_hidden()
    assert set(Alert.objects.values_list("category", "outcome")) == {("fall", "helped"), ("help", "helped")}


def test_a_double_tap_takes_one_step_on_one_card_and_moves_nothing(site, unit, phone_of):
    calls(site, unit, "fall", [1, 2])
    phone = phone_of(StaffFactory(units=[unit]), "/portal/alerts/")
    expect(phone).to_have_title("(2) Alert · Alerts · Clara")
    first, second = phone.get_by_role("article").all()
    first.get_by_role("button", name="On my way").click(trial=True)
    where = second.bounding_box()
    # In the page itself, so that a busy machine cannot stretch the time between the taps.
    first.get_by_role("button", name="On my way").evaluate("""async (button) => {
        const { x, y } = button.getBoundingClientRect();
        const tap = () => document.elementFromPoint(x + 20, y + 20).click();
        const redrawn = new Promise((resolve) => {
            new MutationObserver(resolve).observe(button.closest("[data-cards]"), { childList: true });
        });
        tap();
        tap();
        await redrawn;
        tap();
    }""")

    first.get_by_role("button", name="I am with them").click(trial=True)
    expect(first).to_contain_text("Room 1")
    assert second.bounding_box() == where
    steps = AlertEvent.objects.filter(before__isnull=False).values_list("kind", "alert__resident__room")
    assert list(steps) == [("acknowledged", "1")]


@pytest.mark.parametrize("path", ["/portal/residents/", "/admin/"])
def test_the_bar_sounds_keeps_a_lone_call_in_view_and_leaves_room_for_the_page(site, unit, phone_of, path):
    phone = phone_of(StaffFactory(role="manager"), path)
    calls(site, unit, "fire", range(1, 9))
    calls(site, unit, "toilet", range(9, 12))
    calls(site, unit, "chest", [62])

    chest = phone.get_by_role("article").filter(has_text="Chest pain")
    expect(chest).to_be_in_viewport(ratio=1)
    expect(phone.get_by_text("Fire, smoke or gas: 8 calls")).to_be_visible()
    phone.wait_for_function("() => window.notes > 0 && window.awake === 'screen'")
    assert phone.locator("#alerts").bounding_box()["height"] <= 0.4 * phone.viewport_size["height"] + 1
    assert violations(phone) == []

    chest.get_by_role("button", name="On my way").tap()
    expect(chest).to_contain_text("You are on the way")
    phone.reload()
    expect(chest).to_contain_text("You are on the way")
