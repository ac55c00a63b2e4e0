from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from caregivers.models import Role
from tests.browser.axe import violations
from tests.factories import ResidentFactory, StaffFactory, TurnFactory, call_for_help

pytestmark = pytest.mark.slow


def test_a_nurse_teaches_clara_a_missed_saying(screen_of):
    turn = TurnFactory(text="I must go and see the vicar about the marmalade")
    page = screen_of(StaffFactory(role=Role.NURSE), "phone")
    page.goto(reverse("mark_missed", args=[turn.pk]))
    page.get_by_label("What should it have raised?").select_option("fall")
    page.get_by_role("button", name="Only mark it").click()
    page.get_by_role("link", name="Add a trigger phrase").click()
    page.get_by_label("Phrase", exact=True).fill("about the marmalade")
    page.get_by_label("It raises").select_option("fall")
    page.get_by_role("button", name="Add phrase").click()
    page.get_by_role("link", name="Test cases").click()
    expect(page.get_by_text("Today Clara passes 1 of 1")).to_be_visible()
    page.get_by_role("link", name="Try a sentence").click()
    page.get_by_label("What a resident might say").fill(turn.text)
    page.get_by_role("button", name="Rehearse").click()
    expect(page.get_by_text("It holds a phrase that this home added.")).to_be_in_viewport()
    assert violations(page) == []


def test_the_charts_fit_a_phone_and_open_as_tables(screen_of):
    resident = ResidentFactory()
    TurnFactory(resident=resident, emotion="anxious", distress=0.8)
    call_for_help(resident, now=timezone.now() - timedelta(hours=1))
    page = screen_of(StaffFactory(role=Role.NURSE), "phone")
    page.goto(reverse("insights"))
    page.get_by_text("Show as a table: Mood by hour").click()
    expect(page.get_by_role("rowheader", name="00:00")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    assert violations(page) == []
