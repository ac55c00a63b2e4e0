import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from tests.live import eventually
from tests.slow.faults.group import FALL, resend, shown, told


def test_killed_while_storing_a_call_it_acknowledges_nothing_and_the_resend_is_stored_once(start, database, pager):
    doomed, other = start(2)
    tablet, board = doomed.tablet(), other.board()

    # By then the turn and the alert are written, but not committed.
    with database.holding("LOCK companion_alertevent IN SHARE MODE"):
        tablet.say(FALL, id="call")
        database.wait_until_stopped(1, at='INSERT INTO "companion_alertevent"')
        doomed.clara.kill()
    with pytest.raises(ConnectionClosed):
        tablet.wait_for("received")
    assert (other.speakers(), other.alerts()) == ([], [])

    tablet = other.tablet()
    assert tablet.wait_for("reply", to=tablet.say(FALL, id="call"))["urgent"]
    assert shown(board)["sounds"]
    assert told(tablet, "asked") == "I have asked the staff to come."
    assert (other.speakers(), other.alerts()) == (["resident", "clara"], [("margaret", "fall")])
    assert len(pager.messages) == 1


def test_killed_while_writing_a_reply_another_worker_finishes_it(start, model):
    doomed, other = start(2, CLARA_LLM_BASE_URL=model.url, CLARA_LLM_DEADLINE="60")
    tablet = doomed.tablet("walter")
    tablet.wait_for("received", id=tablet.say("We had a lovely garden", id="first"))
    eventually(lambda: model.requests)
    doomed.clara.kill()
    model.script("A garden is a fine thing to have. What did you like to grow?")

    tablet = other.tablet("walter")
    tablet.send(type="sync")
    reply = tablet.wait_for("reply", to="first")

    assert reply["text"][-1] in ".?!"
    assert tablet.wait_for("reply", to=tablet.say("We had a lovely garden", id="first"))["text"] == reply["text"]
    assert other.speakers() == ["resident", "clara"]


def test_killed_while_escalating_another_worker_takes_the_step_once(start, database, pager):
    (doomed,) = start(1)
    tablet = doomed.tablet()
    tablet.say(FALL)
    told(tablet, "asked")

    with database.holding("LOCK companion_alertevent IN SHARE MODE"):
        database.bring_forward_escalation()
        database.wait_until_stopped(1, at='INSERT INTO "companion_alertevent"')
        doomed.clara.kill()
    assert database.steps("escalated") == []

    (other,) = start(1)
    assert shown(other.board(), ring=2)["sounds"]
    eventually(lambda: database.run("SELECT id FROM caregivers_delivery WHERE ring = 2 AND succeeded"))
    assert database.steps("escalated") == ["To the nurse"]
    assert len(pager.messages) == 2


def test_serve_replaces_the_workers_that_die(start, pager):
    (server,) = start(1, "--workers", "2")
    tablet = server.tablet()
    tablet.say(FALL, id="call")
    told(tablet, "asked")

    supervisor = psutil.Process(server.clara.process.pid)
    family = set(supervisor.children())
    workers = [child for child in family if "--multiprocessing-fork" in child.cmdline()]
    assert len(workers) == 2
    for worker in workers:
        worker.kill()
    # If a worker dies while it is being asked whether it lives, the supervisor waits 30 s for its answer.
    eventually(lambda: len(set(supervisor.children()) - family) == 2, patience=90)

    tablet = server.tablet()
    resend(tablet, FALL, "call")
    server.answer(shown(server.board()))
    assert told(tablet, "coming") == "Sam is coming to you."
    assert (server.speakers(), server.alerts()) == (["resident", "clara"], [("margaret", "fall")])
    assert len(pager.messages) == 1
