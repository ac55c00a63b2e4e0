"""The resident's page for someone who sees poorly: sizes, contrast, and things staying where they were."""

import pytest
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.browser.resident_page import QUIET, ScriptedServer, help_button, lines
from tests.factories import ResidentFactory

pytestmark = pytest.mark.slow

DAY, NIGHT = "Wed, 14 Jan 2026 15:05:00 GMT", "Wed, 14 Jan 2026 03:10:00 GMT"
STORY = "The tide came slowly in, and lifted the boats one by one. " * 11
TURNS = [{"id": "a", "speaker": "resident", "text": "Hello"}, {"to": "a", "speaker": "clara", "text": "Good day."}]

MEASURE = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const luminance = (colour) => channels(colour).slice(0, 3)
    .map((c) => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? behind(element.parentElement) : colour;
  };
  const shown = [...document.body.querySelectorAll("*")].filter((element) => element.checkVisibility());
  const targets = shown.filter((element) => element.matches("a, button, input, textarea"));
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const texts = [...targets, ...shown.filter(hasText)];
  const contrast = (element) => {
    const pair = [getComputedStyle(element).color, behind(element)].map(luminance);
    return Math.max(...pair) / Math.min(...pair);
  };
  return {
    text: Math.min(...texts.map((element) => parseFloat(getComputedStyle(element).fontSize))),
    contrast: Math.min(...texts.map(contrast)),
    target: Math.min(...targets.flatMap((element) => [element.offsetWidth, element.offsetHeight])),
    overhang: Math.max(...targets.map((element) => element.getBoundingClientRect().right)) - innerWidth,
  };
}"""


@pytest.fixture
def tablet_at(tablet_of):
    def open_tablet(server_time, size="tablet", **resident):
        page = tablet_of(ResidentFactory(**resident), size, reduced_motion="reduce", timezone_id="Asia/Tokyo")
        dated = {"Date": server_time}
        page.route("**/clock.js", lambda r: r.fulfill(headers=dated) if r.request.method == "HEAD" else r.fallback())
        return page

    return open_tablet


def assert_legible(page):
    least = page.evaluate(MEASURE)
    assert least["text"] >= 24
    assert least["contrast"] >= 7
    assert least["target"] >= 64
    assert least["overhang"] <= 0


@pytest.mark.parametrize(("when", "theme", "size"), [(DAY, "day", "phone"), (NIGHT, "night", "tablet")])
def test_every_state_is_legible_and_passes_axe(tablet_at, when, theme, size):
    page = tablet_at(when, size)
    server = ScriptedServer(page, turns=TURNS)
    expect(page.locator("#day")).not_to_be_empty()
    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    server.reply("b", "Hello again.", notice="I am an AI.", suggestions=["Tell me a story"])
    expect(page.get_by_role("button", name="Tell me a story")).to_be_visible()
    assert_legible(page)
    assert violations(page) == []

    server.reply("c", "Later.", wait=3_600_000)
    for call in ("calling", "coming", "unreached"):
        server.send(type="status", chat_on=True, check=True, call={"status": call, "text": f"Now {call}"})
        expect(page.get_by_role("alert")).to_have_text(f"Now {call}")
        assert_legible(page)
    assert violations(page) == []

    page.goto("/pair/?code=WRONG")
    page.get_by_role("button", name="Pair").click()
    expect(page.get_by_role("alert")).to_be_visible()
    page.wait_for_load_state()
    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    assert_legible(page)
    assert violations(page) == []


@pytest.mark.parametrize(
    ("when", "shown"),
    [(DAY, "Wednesday afternoon 14 January, 3:05 pm"), (NIGHT, "Wednesday, night-time 14 January, 3:10 am")],
)
def test_the_clock_is_the_homes_whatever_the_tablet_believes(tablet_at, when, shown):
    page = tablet_at(when)
    page.goto("/chat/")
    expect(page.locator("#clock")).to_have_text(shown)


def test_time_and_place_are_withheld_when_staff_say_so(tablet_at, home):
    page = tablet_at(DAY, orientation=False)
    ScriptedServer(page)
    expect(page.locator("#clock")).to_be_hidden()
    expect(page.get_by_text(home.name)).to_have_count(0)


@pytest.mark.parametrize("size", ["phone", "tablet"])
def test_help_never_moves(tablet_at, size):
    page = tablet_at(DAY, size)
    server = ScriptedServer(page)
    page.evaluate("document.fonts.ready")
    place = help_button(page).bounding_box()
    server.reply("a", STORY)
    server.send(type="status", **{**QUIET, "check": True, "call": {"status": "asked", "text": "I have asked."}})
    expect(page.get_by_role("button", name="Yes")).to_be_visible()
    assert help_button(page).bounding_box() == place

    page.get_by_role("textbox").focus()
    page.set_viewport_size({"width": page.viewport_size["width"], "height": 380})
    expect(page.get_by_role("textbox")).to_be_in_viewport(ratio=1)
    assert help_button(page).bounding_box() == place


def test_a_long_story_starts_at_its_first_line_and_can_be_read_to_its_end(tablet_at):
    page = tablet_at(DAY, "phone")
    server = ScriptedServer(page, turns=TURNS)
    server.reply("b", STORY, suggestions=["Another story"])
    expect(lines(page).last).to_have_text(STORY)
    below_top = lines(page).last.bounding_box()["y"] - page.locator("#scroller").bounding_box()["y"]
    assert 0 <= below_top <= 30

    another = page.get_by_role("button", name="Another story")
    expect(another).not_to_be_in_viewport()
    page.get_by_role("button", name="More").click()
    expect(another).to_be_in_viewport(ratio=1)
