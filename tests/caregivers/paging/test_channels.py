from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from caregivers.models import Delivery
from caregivers.paging.actions import LEASE, SENDS_AT_ONCE, claim_pages, finish_page, queue_deliveries
from companion.alerts.actions import Origin, acknowledge, attend, raise_alert, take_due_steps
from companion.core.tiers import Category, Tier
from companion.models import Alert
from companion.providers.notifier import SendOutcome
from tests.factories import ChannelFactory, ResidentFactory, StaffFactory, UnitFactory, call_for_help
from tests.fakes.pager import Pager
from tests.live import eventually

SENT = SendOutcome(frozenset({"ann"}), reached_all=True)


def page_at(now, outcome=SENT):
    """One round of the timers and the sender. Gives the channel of each page."""
    take_due_steps(now=now)
    queue_deliveries(now=now)
    pages = claim_pages(now=now)
    for page in pages:
        finish_page(page=page, outcome=outcome, now=now)
    return sorted(page.channel.name for page in pages)


def test_a_channel_is_retried_and_gets_room_tier_and_link_only(site):
    with Pager(failures=1) as pager:
        ChannelFactory(address=pager.address)
        call_for_help(ResidentFactory(), text="I have fallen by the wardrobe")
        eventually(lambda: Alert.objects.get().state == "delivered")

    [message] = pager.messages
    text = f"{message['title']} {message['message']}".lower()
    assert all(part in text for part in ("room 4", "immediate", "/portal/alerts/"))
    assert not any(part in text for part in ("margaret", "fall", "wardrobe"))
    assert list(Delivery.objects.order_by("attempt").values_list("succeeded", flat=True)) == [False, True]


def test_channels_are_told_as_the_alert_widens(home):
    resident = ResidentFactory()
    ChannelFactory(name="unit", unit=resident.unit)
    ChannelFactory(name="nurse", reach=Alert.Reach.NURSE)
    ChannelFactory(name="other unit", unit=UnitFactory())
    ChannelFactory(name="unused", is_active=False)
    raised = call_for_help(resident).raised_at
    for seconds in (0, 0, 60, 180):
        take_due_steps(now=raised + timedelta(seconds=seconds))
        queue_deliveries(now=raised)

    told = [set(Delivery.objects.filter(ring=ring).values_list("channel__name", flat=True)) for ring in (1, 2, 3)]
    assert told == [{"unit"}, {"unit", "nurse"}, {"unit", "nurse", "other unit"}]
    assert Delivery.objects.count() == 6


def test_a_send_held_by_a_dead_worker_is_taken_up_again(home):
    ChannelFactory()
    now = call_for_help(ResidentFactory()).raised_at
    queue_deliveries(now=now)

    assert [len(claim_pages(now=when)) for when in (now, now, now + LEASE)] == [1, 0, 1]


@pytest.mark.parametrize(("category", "attempts"), [("fall", 1), ("abuse", 2)])
def test_retries_stop_once_answered_unless_a_lead_has_yet_to_hear(home, category, attempts):
    ChannelFactory(for_safeguarding=True)
    alert = call_for_help(ResidentFactory(), category)
    queue_deliveries(now=timezone.now())
    [page] = claim_pages(now=timezone.now())
    acknowledge(alert=alert, actor=StaffFactory())
    finish_page(page=page, outcome=SendOutcome(), now=timezone.now())

    assert Delivery.objects.count() == attempts


def test_an_address_that_apprise_cannot_read_is_refused(home):
    with pytest.raises(ValidationError, match="does not recognise"):
        ChannelFactory.build(address="the nurse's pager").full_clean()


def test_a_hung_channel_holds_up_no_other(site):
    with Pager(hung=True) as hung, Pager() as good:
        ChannelFactory(address=hung.address)
        for _ in range(SENDS_AT_ONCE + 1):
            call_for_help(ResidentFactory())
        eventually(lambda: len(hung.arrivals) >= SENDS_AT_ONCE)
        working = ChannelFactory(address=good.address)
        alert = call_for_help(ResidentFactory())
        eventually(lambda: alert.deliveries.filter(channel=working, succeeded=True).exists())

        assert not Delivery.objects.exclude(channel=working).exclude(finished_at=None).exists()


def test_a_call_from_a_circle_gives_its_place_even_when_it_is_nobodys(site):
    with Pager() as pager:
        ChannelFactory(address=pager.address, unit=UnitFactory())
        call = {"category": Category.HELP, "tier": Tier.IMMEDIATE, "turn": None, "now": timezone.now()}
        raise_alert(resident=None, origin=Origin(place="Garden lounge"), **call)
        eventually(lambda: pager.messages)

    assert pager.messages[0]["message"].startswith("Garden lounge needs help now.")


def test_one_recipient_is_a_delivery_and_the_retry_remembers_them(home):
    ChannelFactory()
    now = call_for_help(ResidentFactory()).raised_at
    page_at(now, SendOutcome(frozenset({"ann"})))
    [retry] = claim_pages(now=now + timedelta(seconds=2))

    assert Alert.objects.get().state == "delivered"
    assert Delivery.objects.get(attempt=1).result == "sent to only some of its recipients"
    assert retry.already_reached == {"ann"}


def test_a_retry_that_is_waiting_is_dropped_once_the_call_is_answered(home):
    ChannelFactory()
    alert = call_for_help(ResidentFactory())
    page_at(alert.raised_at, SendOutcome())
    acknowledge(alert=alert, actor=StaffFactory())

    assert page_at(alert.raised_at + timedelta(seconds=2)) == []
    assert not Delivery.objects.filter(finished_at=None).exists()


def test_two_alerts_from_one_message_are_one_page_at_the_higher_tier(home):
    ChannelFactory()
    resident, now = ResidentFactory(), timezone.now()
    for category in ("scam", "fall"):
        call_for_help(resident, category, now=now)
    queue_deliveries(now=now)
    [page] = claim_pages(now=now)
    finish_page(page=page, outcome=SENT, now=now)

    assert page.alert.tier == "immediate"
    assert set(Alert.objects.values_list("state", flat=True)) == {"delivered"}


def test_a_second_call_is_paged_but_adds_no_second_series_of_reminders(home):
    ChannelFactory()
    resident, start = ResidentFactory(), timezone.now()
    paged = []
    for seconds in (0, 5, 60, 65, 180, 185, 240, 245):
        now = start + timedelta(seconds=seconds)
        if category := {0: "fall", 5: "help"}.get(seconds):
            call_for_help(resident, category, now=now)
        paged += [seconds] * len(page_at(now))

    assert paged == [0, 5, 60, 180, 240]


@pytest.mark.parametrize("told", ["lead", "nurse"])
def test_after_a_carer_attends_only_a_lead_is_paged_until_one_answers(home, told):
    ChannelFactory(name="unit")
    ChannelFactory(name="nurse", reach=Alert.Reach.NURSE)
    ChannelFactory(name="lead", reach=Alert.Reach.EVERYONE, for_safeguarding=True, is_active=told == "lead")
    lead = StaffFactory(role="safeguarding_lead")
    alert = call_for_help(ResidentFactory(), "abuse")
    now = alert.raised_at
    page_at(now)
    attend(alert=alert, actor=StaffFactory(), now=now)

    assert [page_at(now + timedelta(minutes=minutes)) for minutes in (2, 20)] == [[told], [told]]
    attend(alert=alert, actor=lead, as_lead=True, now=now + timedelta(minutes=21))
    assert page_at(now + timedelta(hours=1)) == []


def test_an_alert_that_is_deleted_while_its_page_is_sent_leaves_nothing(home):
    ChannelFactory()
    now = call_for_help(ResidentFactory()).raised_at
    queue_deliveries(now=now)
    [page] = claim_pages(now=now)
    Alert.objects.all().delete()
    finish_page(page=page, outcome=SendOutcome(), now=now)

    assert not Delivery.objects.exists()
