"""From a tablet with no network to a carer's screen, which must show how long the resident has waited."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from companion.models import Turn
from tests.browser.resident_page import help_button, say, status, until
from tests.factories import ResidentFactory, StaffFactory

pytestmark = pytest.mark.slow


def test_staff_see_when_each_thing_was_said(tablet_of, screen_of):
    resident = ResidentFactory()
    tablet, board = tablet_of(resident), screen_of(StaffFactory(units=[resident.unit]))
    tablet.clock.install(time=datetime.fromisoformat("2019-05-01T10:00Z"))
    tablet.goto("/chat/")
    until(tablet, lambda: tablet.evaluate("Boolean(navigator.serviceWorker.controller)"))
    tablet.context.set_offline(True)
    tablet.reload()
    say(tablet, "I have fallen")
    tablet.clock.fast_forward("10:00")
    help_button(tablet).click()
    tablet.clock.fast_forward("15:00")
    tablet.reload()
    expect(status(tablet)).to_contain_text("I have not reached anyone")

    tablet.context.set_offline(False)
    said = Turn.objects.filter(speaker="resident")
    until(tablet, lambda: said.count() == 2)
    fall, press = said.order_by("at")
    assert (fall.text, press.text) == ("I have fallen", "Help")
    assert [(turn.received_at - turn.at) // timedelta(minutes=5) for turn in (fall, press)] == [5, 3]

    card = board.get_by_role("article")
    expect(card).to_contain_text("I have fallen")
    expect(card).to_contain_text("Their tablet was offline")
    assert abs(datetime.fromisoformat(card.locator("[data-since]").get_attribute("datetime")) - fall.at).seconds < 1
    board.goto(f"/portal/residents/conversations/{fall.conversation_id}/")
    expect(board.locator(".line-resident .line-text")).to_have_text(["I have fallen", "Help"])
    expect(board.locator(".line-resident").first).to_contain_text("Reached Clara at")
