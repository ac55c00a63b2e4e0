"""A call that the database will not take still reaches the outside channels, once."""

import asyncio
import time

import pytest
from django.db import OperationalError, transaction

from caregivers.models import Channel
from caregivers.paging import unsaved_calls as job
from caregivers.paging.notices import call_notice
from companion.models import Alert, Turn
from companion.runtime import nudges, switchboard
from tests.factories import ChannelFactory, ResidentFactory, call_for_help
from tests.fakes.pager import Pager
from tests.live import eventually

CALL = {"type": "unsaved", "id": "m1", "resident": 7, "unit": 1, "place": "Room 4", "tier": "immediate"}


class Outage:
    """Two processes that read the channels once, after which the database is away."""

    def __init__(self, monkeypatch, channels):
        answers = [channels, channels]

        async def in_reading(_):
            if not answers:
                raise OperationalError
            return answers.pop()

        self.now = time.monotonic()
        monkeypatch.setattr(job, "run_read_only", in_reading)
        monkeypatch.setattr(job, "REFRESH_SECONDS", 0.01)
        monkeypatch.setattr(job, "time", self)
        # Both stand in one real process, so there is nobody for Redis to tell.
        monkeypatch.setattr(switchboard.relay, "send", lambda message: None)
        self.processes = [job.UnsavedCalls(name) for name in "AB"]

    def monotonic(self):
        return self.now

    async def __aenter__(self):
        self.tasks = [asyncio.create_task(process.run()) for process in self.processes]
        await asyncio.sleep(0.05)
        return self

    async def __aexit__(self, *_):
        for task in self.tasks:
            task.cancel()
        await asyncio.wait(self.tasks)

    async def announce(self, *processes, after=0, **changes):
        """Returns when every send that it starts is over."""
        self.now += after
        for process in processes:
            switchboard.announce(nudges.BOARDS, {**CALL, **changes, "process": process})
        await asyncio.sleep(0)
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task(), *self.tasks})
        await asyncio.sleep(0)


async def test_it_is_paged_once_however_many_processes_are_sent_it(monkeypatch):
    with Pager() as pager:
        async with Outage(monkeypatch, [Channel(pk=1, address=pager.address)]) as outage:
            await outage.announce("A", "B", "A")
            await outage.announce("A", "B", after=2)
            await outage.announce("B", after=job.SILENT_SECONDS)

    assert [message["message"].split(".")[0] for message in pager.arrivals] == ["Room 4 needs help now"]


async def test_calling_again_joins_the_call_unless_it_is_more_urgent_or_comes_much_later(monkeypatch):
    with Pager() as pager:
        async with Outage(monkeypatch, [Channel(pk=1, address=pager.address)]) as outage:
            told = []
            for message, (tier, after) in enumerate([("soon", 0), ("immediate", 1), ("immediate", 1), ("soon", 60)]):
                await outage.announce("A", after=after, id=str(message), tier=tier)
                told.append(len(pager.messages))

    assert told == [1, 2, 2, 3]


async def test_a_failure_is_retried_by_another_process_if_the_first_has_died(monkeypatch):
    with Pager(failures=2) as pager:
        async with Outage(monkeypatch, [Channel(pk=1, address=pager.address)]) as outage:
            tries = []
            for process, after in [("A", 0), ("A", 1), ("A", 1.5), ("B", 6), ("B", 6), ("B", 100)]:
                await outage.announce(process, after=after)
                tries.append(len(pager.arrivals))

    assert tries == [1, 1, 2, 2, 3, 3]
    assert len(pager.messages) == 1


async def test_it_widens_as_an_unanswered_alert_does(monkeypatch):
    with Pager() as unit, Pager() as nurse, Pager() as other_unit:
        channels = [
            Channel(pk=1, address=unit.address, unit_id=1),
            Channel(pk=2, address=nurse.address, reach=Alert.Reach.NURSE),
            Channel(pk=3, address=other_unit.address, unit_id=2),
        ]
        async with Outage(monkeypatch, channels) as outage:
            told = []
            for after in (0, 61, 120):
                await outage.announce("A", after=after)
                told.append([len(pager.messages) for pager in (unit, nurse, other_unit)])

    assert told == [[1, 0, 0], [1, 1, 0], [1, 1, 1]]


@pytest.mark.parametrize(("after", "skipped"), [(5, True), (job.FRESH_SECONDS + 1, False)])
async def test_any_process_knows_who_has_just_been_paged(monkeypatch, after, skipped):
    with Pager() as pager:
        channel = Channel(pk=1, address=pager.address)
        async with Outage(monkeypatch, [channel]) as outage:
            await outage.announce("A")
            outage.now += after
            notice = call_notice(place="Room 4", tier="immediate")

            assert bool(await outage.processes[1].just_reached(channel, notice, {"m1"})) is skipped
            assert not await outage.processes[1].just_reached(channel, notice, {"m2"})


def test_once_stored_it_counts_as_delivered_without_a_second_page(site):
    resident = ResidentFactory()

    def announce():
        nudges.call_unsaved(
            message_id="m1", resident_id=resident.pk, unit_id=None, place=resident.place, tier="immediate"
        )
        return pager.messages

    with Pager() as pager:
        ChannelFactory(address=pager.address)
        eventually(announce)
        with transaction.atomic():
            call_for_help(resident)
            Turn.objects.update(message_id="m1")
        eventually(lambda: Alert.objects.get().state == "delivered")

    assert len(pager.arrivals) == 1
