import json
import math
from contextlib import contextmanager

import psutil
import pytest

from tests.live import eventually
from tests.slow.faults.group import FALL, resend, shown, told


@contextmanager
def no_room_for(clara):
    """Every write of the process to a file fails, its log's too. Filling a real disk would need a mount."""
    if not hasattr(psutil, "RLIMIT_FSIZE"):
        pytest.skip("another process's limits can be set only on Linux")
    process = psutil.Process(clara.process.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1]))
    yield
    process.rlimit(psutil.RLIMIT_FSIZE, usual)


def call_in_vain(tablet, board):
    tablet.say(FALL, id="call")
    refusal = tablet.wait_for("error")
    assert refusal == {"type": "error", "message": refusal["message"]}, "with an id, the page would not send it again"
    assert "could not pass that on" in refusal["message"]
    assert "bell" in refusal["message"]
    unsaved = board.wait_for("unsaved")
    assert unsaved["place"].startswith("Room 4")
    assert "armchair" not in json.dumps(unsaved)
    assert not [frame for frame in tablet.frames if frame["type"] in ("received", "reply") and "call" in frame.values()]


def call_again(server, tablet, board, pager, most_pages=1):
    resend(tablet, FALL, "call")
    assert shown(board)["sounds"]
    assert told(tablet, "asked") == "I have asked the staff to come."
    assert (server.speakers(), server.alerts()) == (["resident", "clara"] * 2, [("margaret", "fall")])
    assert 1 <= len(pager.messages) <= most_pages
    eventually(lambda: server.clara.health()["status"] == "ok")


def test_with_redis_away_a_call_is_answered_and_nudges_return_by_themselves(start, redis, pager):
    first, second = start(2)
    board = second.board()

    with redis.away():
        eventually(lambda: first.clara.health()["redis"] == "away")
        assert first.clara.health()["status"] == "weakened"
        tablet = first.tablet()
        assert tablet.ask(FALL)["urgent"]
        second.answer(shown(board))
        assert told(tablet, "coming") == "Sam is coming to you."

    eventually(lambda: first.clara.health()["redis"] == second.clara.health()["redis"] == "ok")
    # A tablet at rest looks only every few minutes, so nothing but a nudge can tell it in time.
    at_rest = second.tablet("walter")
    at_rest.send(type="sync")
    at_rest.wait_for("state", call=None)
    first.tablet("walter").send(type="help", id="help")
    assert at_rest.wait_for("status", lambda frame: frame["call"])
    assert sorted(first.alerts()) == [("margaret", "fall"), ("walter", "help")]


def test_with_the_database_away_a_call_still_sounds_and_is_stored_once_afterwards(start, postgres, pager):
    first, second = start(2)
    tablet, board = first.tablet(), second.board()
    tablet.ask("Good morning")

    with postgres.away():
        call_in_vain(tablet, board)
        assert first.clara.health()["database"] == "away"

    call_again(second, tablet, board, pager)


def test_with_the_database_away_screens_reconnect_to_processes_that_never_saw_them(start, postgres, pager):
    first, second = start(2)
    first.tablet("walter").ask("Good morning")

    with postgres.away():
        tablet = second.tablet()
        tablet.say(FALL)
        assert "not reached anyone" in told(tablet, "unreached")
        tablet.socket.close()
        board = first.clara.open("/ws/board/", first.tokens["manager"])
        assert board.wait_for("unsaved")["place"].startswith("Room 4")
        eventually(lambda: pager.messages)

    assert shown(board)["sounds"]
    assert first.alerts() == [("margaret", "fall")]


def test_with_the_database_away_clara_stops_saying_that_she_is_calling(start, database, postgres, pager):
    pager.failures = math.inf
    (server,) = start(1)
    tablet = server.tablet()
    tablet.say(FALL)
    told(tablet, "calling")
    # So that the usual half-minute is not what changes the line.
    database.run("UPDATE companion_alert SET sounded_at = now() + interval '1 hour'")

    with postgres.away():
        assert "not reached anyone" in told(tablet, "unreached")

    pager.failures = 0
    told(tablet, "asked")
    assert len(pager.messages) == 1


def test_with_a_full_disk_a_call_still_sounds_and_is_stored_once_afterwards(alone, pager):
    tablet, board = alone.tablet(), alone.board()
    tablet.ask("Good morning")

    with no_room_for(alone.clara):
        call_in_vain(tablet, board)
        eventually(lambda: alone.clara.health()["status"] == "failing", patience=60)
        board.wait_for("board", escalation_running=False)

    # This outage lasts about as long as a page counts as fresh, so the stored alert may rightly page once more.
    call_again(alone, tablet, board, pager, most_pages=2)


def test_with_the_pager_down_clara_does_not_say_that_staff_were_asked(start, database, pager):
    pager.failures = math.inf
    first, second = start(2)
    tablet = first.tablet()
    tablet.say(FALL)
    told(tablet, "calling")
    eventually(lambda: len(database.run("SELECT id FROM caregivers_delivery WHERE NOT succeeded")) >= 2)
    database.run("UPDATE companion_alert SET sounded_at = now() - interval '40 seconds'")

    assert "call bell" in told(tablet, "unreached")
    assert "asked" not in json.dumps(tablet.frames)

    pager.failures = 0
    told(tablet, "asked")
    assert len(pager.messages) == 1
    assert database.run("SELECT id FROM caregivers_delivery WHERE finished_at IS NULL") == []
    assert '"event": "delivery_failed"' in first.clara.log + second.clara.log
