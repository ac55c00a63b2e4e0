import threading

from tests.fakes.messages_api import ERROR
from tests.live import PATIENCE, eventually
from tests.slow.faults.group import FALL, shown, told

HOLD_CIRCLE = "SELECT id FROM moderator_circle FOR UPDATE"
LINES = "SELECT text FROM companion_turn ORDER BY id"
WAITING_FOR_WALTER = "SELECT id FROM moderator_circle WHERE held_until IS NULL AND next_move_at > now()"


def test_two_workers_take_one_escalation_step(start, database, pager):
    first, second = start(2)
    tablet, board = first.tablet(), second.board()
    tablet.say(FALL)
    told(tablet, "asked")

    database.bring_forward_escalation(seconds=3)
    with database.holding("SELECT id FROM companion_alert FOR UPDATE"):
        database.wait_until_stopped(2, at='UPDATE "companion_alert" SET "next_step_at"')

    shown(board, ring=2)
    eventually(lambda: database.run("SELECT id FROM caregivers_delivery WHERE ring = 2 AND succeeded"))
    assert database.steps("escalated") == ["To the nurse"]
    assert database.run("SELECT ring FROM companion_alert") == [2]
    assert len(pager.messages) == 2


def test_one_message_sent_to_two_workers_at_once_is_stored_and_answered_once(start, database):
    servers = start(2)
    tablets = [server.tablet() for server in servers]

    with database.holding("SELECT id FROM companion_resident FOR UPDATE"):
        for tablet in tablets:
            tablet.say(FALL, id="call")
        database.wait_until_stopped(2, at='SELECT "companion_resident"')

    assert len({tablet.wait_for("reply", to="call")["text"] for tablet in tablets}) == 1
    assert (servers[0].speakers(), servers[0].alerts()) == (["resident", "clara"], [("margaret", "fall")])
    assert database.steps("repeated") == []


def test_two_workers_that_both_write_a_circles_turn_speak_it_once(start, database, model):
    model.script(ERROR)
    first, second = start(2, CLARA_LLM_BASE_URL=model.url, CLARA_LLM_DEADLINE="100")
    tablet, written, writing = first.tablet("walter"), threading.Event(), []
    tablet.send(type="circle", step="start")
    room = tablet.wait_for("circle", lambda frame: frame["circle"] and frame["circle"]["your_turn"])["circle"]
    eventually(lambda: database.run(WAITING_FOR_WALTER))
    model.script(lambda body: writing.append(body) or (written.wait(PATIENCE * 2) and ERROR))

    with second.clara.frozen():
        tablet.send(type="message", id="garden", circle=room["id"], text="We had a lovely garden")
        eventually(lambda: len(writing) == 1)
    with first.clara.frozen():
        # As when a lease runs out under a worker that is only slow.
        database.run("UPDATE moderator_circle SET held_until = NULL")
        eventually(lambda: len(writing) == 2)
    before = len(database.run(LINES))
    with database.holding(HOLD_CIRCLE):
        written.set()
        database.wait_until_stopped(2, at='SELECT "moderator_circle"')

    # This queues behind both of them.
    database.run(HOLD_CIRCLE)
    answer, *later = database.run(LINES)[before:]
    assert answer not in later
    tablet.wait_for("circle", lambda frame: answer in [line["text"] for line in frame["circle"]["lines"]])
