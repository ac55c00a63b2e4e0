"""A real server on loopback, and a real socket to it."""

import asyncio
import json
import socket
import threading
import time
import uuid

import uvicorn
from django.db import connection
from websockets.sync.client import connect

from caregivers.accounts.actions import make_api_token
from caregivers.assistant.library import jobs as library_jobs
from caregivers.assistant.reports import jobs as report_jobs
from companion.devices.actions import add_device
from companion.runtime import threads as runtime_threads

PATIENCE = 30


def eventually(probe, patience=PATIENCE):
    """The first true result of the probe."""
    give_up = time.monotonic() + patience
    while not (result := probe()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.05)
    return result


def _let_threads_finish():
    """Work that outlives its server would deadlock with the emptying of the tables, or hold the database open."""

    def hang_up(all_busy):
        all_busy.wait(PATIENCE)
        connection.close()

    kinds = [
        kind._threads for kind in vars(runtime_threads).values() if isinstance(kind, runtime_threads.DatabaseThreads)
    ]
    for threads in [*kinds, library_jobs._reader, report_jobs._writer]:
        count = threads._max_workers
        list(threads.map(hang_up, [threading.Barrier(count)] * count))


class Line:
    """A socket that keeps every frame, so that a test can wait for one kind and examine the rest."""

    def __init__(self, url, token=None, **options):
        headers = {"Authorization": f"Bearer {token}"} if token else options.pop("headers", {})
        self.socket = connect(url, additional_headers=headers, proxy=None, open_timeout=PATIENCE, **options).__enter__()
        self.frames, self.unread = [], []

    def send(self, **frame):
        self.socket.send(json.dumps(frame))

    def say(self, text, id=None):
        id = id or str(uuid.uuid4())
        self.send(type="message", id=id, text=text)
        return id

    def ask(self, text):
        return self.wait_for("reply", to=self.say(text))

    def wait_for(self, kind, where=lambda frame: True, **fields):
        give_up = time.monotonic() + PATIENCE
        while True:
            for frame in self.unread:
                if frame["type"] == kind and fields.items() <= frame.items() and where(frame):
                    self.unread.remove(frame)
                    return frame
            self.frames.append(json.loads(self.socket.recv(max(0, give_up - time.monotonic()))))
            self.unread.append(self.frames[-1])


class LiveSite:
    def __enter__(self):
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        config = uvicorn.Config("clara_site.asgi:application", log_config=None, timeout_graceful_shutdown=1)
        self.server, self.lines = uvicorn.Server(config), []
        self.thread = threading.Thread(target=lambda: asyncio.run(self._serve(listener)), daemon=True)
        self.thread.start()
        eventually(lambda: self.server.started)
        return self

    def __exit__(self, *error):
        for line in self.lines:
            line.socket.close()
        self.server.should_exit = True
        self.thread.join(PATIENCE)
        _let_threads_finish()

    async def _serve(self, listener):
        self.loop = asyncio.get_running_loop()
        await self.server.serve([listener])

    def run(self, action, **arguments):
        """Runs an action inside the server, so that its nudges reach the sockets at once."""
        return asyncio.run_coroutine_threadsafe(runtime_threads.run_in_database(action, **arguments), self.loop).result(
            PATIENCE
        )

    def open(self, path, token=None, **options):
        self.lines.append(Line(self.url.replace("http", "ws") + path, token, **options))
        return self.lines[-1]

    def tablet(self, resident, path="/ws/chat/"):
        return self.open(path, add_device(resident=resident, name="Tablet"))

    def board(self, user, path="/ws/board/"):
        return self.open(path, make_api_token(user=user))
