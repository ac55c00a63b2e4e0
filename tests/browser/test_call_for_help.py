from django.db import OperationalError
from playwright.sync_api import expect

from companion.models import Alert
from tests.browser.axe import violations
from tests.factories import ResidentFactory, StaffFactory, call_for_help
from tests.live import eventually

COUNT_NOTES = """
window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { window.notes += 1; return start.call(this, when); };
"""


def open_board(new_page, screen_of, carer):
    board = new_page()
    board.add_init_script(COUNT_NOTES)
    screen_of(carer, page=board).goto("/portal/alerts/")
    board.get_by_role("heading", name="No open alerts").click()
    return board


def test_from_a_fall_to_on_my_way(site, new_page, screen_of, tablet_of):
    resident = ResidentFactory()
    board = open_board(new_page, screen_of, StaffFactory(units=[resident.unit]))
    tablet = tablet_of(resident)
    tablet.goto("/chat/")
    tablet.get_by_role("textbox").fill("I've fallen <b>here</b>")
    tablet.get_by_role("textbox").press("Enter")

    card = board.get_by_role("article")
    expect(card).to_contain_text("I've fallen <b>here</b>")
    expect(card).to_contain_text("Room 4")
    board.wait_for_function("() => window.notes > 0")
    assert violations(board) == []
    card.get_by_role("button", name="On my way").click()
    expect(tablet.get_by_text("Sam")).to_be_visible()

    card.get_by_role("button", name="I am with them").click()
    card.get_by_role("button", name="Helped and settled").click()
    expect(board.get_by_role("heading", name="No open alerts")).to_be_visible()
    steps = Alert.objects.get().events.values_list("kind", flat=True)
    assert list(steps) == ["raised", "delivered", "acknowledged", "attended", "resolved"]


def test_a_board_left_signed_out_sounds_and_says_when_it_is_cut_off(site, new_page, screen_of):
    resident = ResidentFactory()
    board = open_board(new_page, screen_of, StaffFactory(units=[resident.unit]))
    board.get_by_role("button", name="Sign out").click()
    board.get_by_role("heading", name="Station board").click()
    site.run(call_for_help, resident=resident)

    expect(board.get_by_role("article")).to_contain_text("Room 4")
    board.wait_for_function("() => window.notes > 0")
    assert "Margaret" not in board.content()

    site.server.should_exit = True
    expect(board.get_by_text("This screen is not connected")).to_be_visible()


def test_a_call_that_cannot_be_stored_sounds_and_gives_way_to_its_alert(
    site, new_page, screen_of, tablet_of, monkeypatch
):
    def full(**message):
        raise OperationalError("database or disk is full")

    resident = ResidentFactory()
    board, tablet = open_board(new_page, screen_of, StaffFactory(units=[resident.unit])), tablet_of(resident)
    tablet.goto("/chat/")
    with monkeypatch.context() as fault:
        fault.setattr("companion.chat.turns.record_message", full)
        tablet.get_by_role("textbox").fill("I've fallen")
        tablet.get_by_role("textbox").press("Enter")

        expect(board.get_by_text("has called for help. Go now.")).to_contain_text("Room 4")
        expect(tablet.get_by_text("I could not pass that on")).to_be_visible()
        board.wait_for_function("() => window.notes > 0")
        assert violations(board) == []

    expect(board.get_by_role("article")).to_contain_text("I've fallen")
    expect(board.get_by_text("Go now.")).to_have_count(0)
    expect(tablet.get_by_text("I have asked the staff to come.").first).to_be_visible()
    assert resident.turns.filter(speaker="resident").count() == 1


def test_a_board_that_may_not_sound_says_so_and_is_no_delivery(site, new_page, screen_of):
    board, sent = new_page(), []
    board.add_init_script(
        "Object.defineProperty(BaseAudioContext.prototype, 'state', {get: () => window.sound ?? 'suspended'})"
    )
    board.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    screen_of(StaffFactory(), page=board)
    site.run(call_for_help, resident=ResidentFactory())

    expect(board.get_by_role("article")).to_contain_text("Room 4")
    expect(board.get_by_role("button", name="Sound is off")).to_be_visible()
    assert (sent, Alert.objects.get().state) == ([], "raised")

    board.evaluate("window.sound = 'running'")
    site.run(call_for_help, resident=ResidentFactory())
    eventually(lambda: Alert.objects.filter(state="delivered").count() == 2)
