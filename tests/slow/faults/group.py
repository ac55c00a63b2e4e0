"""One home on real processes, and what a test can see of it from outside."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psycopg

from benchmarks.model import FOLDER
from tests.live import PATIENCE, eventually

CHECKOUT = Path(__file__).parents[3]
FALL = "I've fallen behind the armchair"


def move_in(clara, pager):
    """Sets up a small home, and gives everyone's token."""
    clara.run("setup", "--model-dir", str(FOLDER))
    command = [sys.executable, "-m", "tests.slow.faults.small_home", pager.address]
    return json.loads(subprocess.check_output(command, env=clara.environment, cwd=CHECKOUT))


class Server:
    """One `clara serve`, reached as the home's people reach it."""

    def __init__(self, clara, tokens):
        self.clara, self.tokens = clara, tokens

    def tablet(self, resident="margaret"):
        return self.clara.open("/ws/chat/", self.tokens[resident])

    def board(self):
        board = self.clara.open("/ws/board/", self.tokens["manager"])
        board.wait_for("board")
        return board

    def answer(self, alert):
        self.clara.post(f"/api/v1/alerts/{alert['id']}/acknowledge/", self.tokens["manager"])

    def alerts(self):
        return [(alert["resident"], alert["category"]) for alert in self.clara.rows("alerts/", self.tokens["manager"])]

    def speakers(self):
        return [turn["speaker"] for turn in reversed(self.clara.rows("turns/", self.tokens["manager"]))]


class Database:
    """PostgreSQL, from the side. Its locks stop a worker at a chosen step."""

    def __init__(self, url):
        self.url = url

    def run(self, statement):
        with psycopg.connect(self.url) as connection:
            cursor = connection.execute(statement)
            return [row[0] for row in cursor] if cursor.description else None

    @contextmanager
    def holding(self, statement):
        with psycopg.connect(self.url) as connection:
            connection.execute(statement)
            yield

    def wait_until_stopped(self, workers, at):
        waiting = "SELECT query FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
        eventually(lambda: sum(query.startswith(at) for query in self.run(waiting)) >= workers)

    def steps(self, kind):
        return self.run(f"SELECT detail FROM companion_alertevent WHERE kind = '{kind}' ORDER BY id")

    def bring_forward_escalation(self, seconds=0):
        self.run(f"UPDATE companion_alert SET next_step_at = now() + interval '{seconds} seconds'")


def shown(board, **fields):
    """The alert, once it is the only one on the board."""

    def is_only(frame):
        return len(frame["alerts"]) == 1 and fields.items() <= frame["alerts"][0].items()

    return board.wait_for("board", is_only)["alerts"][0]


def told(tablet, status):
    """What the resident reads, once their call has this status."""
    return tablet.wait_for("status", lambda frame: frame["call"] and frame["call"]["status"] == status)["call"]["text"]


def resend(tablet, text, id):
    """As the page does, until it is acknowledged and answered."""

    def is_answered():
        tablet.unread[:] = [frame for frame in tablet.unread if frame["type"] != "error"]
        tablet.say(text, id=id)
        while not any(frame["type"] == "error" or frame.get("to") == id for frame in tablet.unread):
            tablet.unread.append(json.loads(tablet.socket.recv(PATIENCE)))
            tablet.frames.append(tablet.unread[-1])
        return any(frame.get("to") == id for frame in tablet.unread)

    eventually(is_answered)
