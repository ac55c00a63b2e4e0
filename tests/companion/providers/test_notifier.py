"""What is sent to an outside service, and what counts as sent. Every address is a fake on loopback."""

import threading

import pytest
from apprise.plugins.pushover import NotifyPushover
from apprise.url import URLBase

from companion.providers import notifier
from companion.providers.notifier import Notice, SendOutcome, send
from tests.fakes.pager import Pager
from tests.live import eventually

SOON, EMERGENCY = Notice("Clara", "Room 4"), Notice("Clara", "Room 4", is_emergency=True)


@pytest.mark.parametrize(("status", "options"), [(301, ""), (302, ""), (303, "?redirect=yes"), (302, "?optional=yes")])
def test_a_redirect_is_not_a_delivery(status, options):
    with Pager(redirect=status) as pager:
        assert send(pager.address + options, SOON) == SendOutcome()

    assert len(pager.arrivals) == 1


def test_a_gateway_slower_than_apprise_expects_is_waited_for(monkeypatch):
    monkeypatch.setattr(URLBase, "socket_read_timeout", 0.01)
    with Pager(hung=True) as pager:
        threading.Timer(0.5, pager.answering.set).start()

        assert send(pager.address, SOON).reached_all


def test_a_hung_url_does_not_hold_up_the_next_in_its_address():
    with Pager(hung=True) as hung, Pager() as good:
        sending = threading.Thread(target=send, args=(f"{hung.address} {good.address}", SOON))
        sending.start()
        eventually(lambda: good.messages, patience=notifier.ANSWER_SECONDS - 1)
    sending.join()


def test_a_send_that_outlasts_its_time_has_failed(monkeypatch):
    monkeypatch.setattr(notifier, "SEND_SECONDS", 0.05)
    with Pager(hung=True) as pager:
        assert send(pager.address, SOON) == SendOutcome()


def test_only_the_url_that_failed_is_tried_again():
    with Pager(failures=1) as bad, Pager() as good:
        address = f"{bad.address}, {good.address}"
        first = send(address, SOON)
        second = send(address, SOON, first.reached)

    assert (bool(first.reached), first.reached_all, second.reached_all) == (True, False, True)
    assert (len(bad.messages), len(good.messages)) == (1, 1)


def test_only_the_recipient_that_failed_is_tried_again():
    with Pager(refused_topic="bob") as pager:
        address = f"ntfy://{pager.host}/ann/bob/cat?mode=private"
        first = send(address, SOON)
        pager.refused_topic = None
        second = send(address, SOON, first.reached)

    assert (bool(first.reached), first.reached_all, second.reached_all) == (True, False, True)
    assert sorted(message["topic"] for message in pager.messages) == ["ann", "bob", "cat"]


def test_an_emergency_goes_at_the_top_priority_and_nothing_else_does(monkeypatch):
    with Pager() as pager:
        monkeypatch.setattr(NotifyPushover, "notify_url", f"http://{pager.host}/")
        for address in (f"ntfy://{pager.host}/ward?mode=private", f"gotify://{pager.host}/token", "pover://user@token"):
            assert send(address, SOON).reached_all
            assert send(address, EMERGENCY).reached_all

    assert [headers["X-Priority"] for headers in pager.headers[:2]] == [None, "max"]
    assert [message["priority"] for message in pager.messages[2:]] == [5, 10, "0", "2"]
    assert (pager.messages[-1]["retry"], pager.messages[-1]["expire"]) == ("30", "60")
