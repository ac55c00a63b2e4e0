import pytest
from django.core import checks
from django.utils import timezone

from tests.factories import ChannelFactory, ResidentFactory, StaffFactory, UnitFactory, call_for_help

pytestmark = pytest.mark.usefixtures("home", "embedder")


def gaps():
    return {warning.id.removeprefix("clara."): warning.msg for warning in checks.run_checks(tags=["clara"])}


def test_each_gap_is_reported_until_it_is_closed():
    assert gaps() == {}
    ResidentFactory(unit__name="Willow")
    StaffFactory(role="curator")
    StaffFactory(role="manager", is_active=False)
    assert set(gaps()) == {"W002", "W004"}

    StaffFactory()
    ChannelFactory(is_active=False)
    assert set(gaps()) == {"W003", "W004"}

    StaffFactory(role="manager")
    ChannelFactory(unit=UnitFactory())
    ChannelFactory(reach=1)
    assert set(gaps()) == {"W005"}
    assert "Willow" in gaps()["W005"]

    ChannelFactory()
    assert gaps() == {}


def test_a_failing_channel_and_a_missing_model_are_reported(settings, tmp_path):
    StaffFactory(role="manager")
    channel, alert = ChannelFactory(name="Night pager"), call_for_help(ResidentFactory())
    channel.deliveries.create(alert=alert, ring=1, finished_at=timezone.now(), succeeded=False)
    assert "Night pager" in gaps()["W006"]

    channel.deliveries.create(alert=alert, ring=1, attempt=2, finished_at=timezone.now(), succeeded=True)
    settings.CLARA_EMBEDDING_DIR = tmp_path
    assert set(gaps()) == {"W007"}


def test_a_failing_hearing_model_is_reported(failing_hearing):
    ResidentFactory()
    assert "will miss most calls" in gaps()["W008"]
