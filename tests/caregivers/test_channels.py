from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from caregivers.actions.deliveries import LEASE, claim_deliveries, finish_delivery, queue_deliveries
from caregivers.models import Delivery
from companion.actions.alerts import acknowledge, take_due_steps
from companion.models import Alert
from tests.factories import ChannelFactory, ResidentFactory, StaffFactory, UnitFactory, call_for_help
from tests.fakes.pager import Pager
from tests.live import eventually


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

    assert [len(claim_deliveries(now=when, most=5)) for when in (now, now, now + LEASE)] == [1, 0, 1]


@pytest.mark.parametrize(("category", "attempts"), [("fall", 1), ("abuse", 2)])
def test_retries_stop_once_answered_unless_a_lead_has_yet_to_hear(home, category, attempts):
    ChannelFactory(for_safeguarding=True)
    alert = call_for_help(ResidentFactory(), category)
    queue_deliveries(now=timezone.now())
    acknowledge(alert=alert, actor=StaffFactory())
    finish_delivery(delivery=Delivery.objects.get(), succeeded=False, now=timezone.now())

    assert Delivery.objects.count() == attempts


def test_an_address_that_apprise_cannot_read_is_refused(home):
    with pytest.raises(ValidationError, match="does not recognise"):
        ChannelFactory.build(address="the nurse's pager").full_clean()
