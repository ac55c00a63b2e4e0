"""Clara as an operator runs it: separate processes, and a data folder of their own."""

import json
import os
import signal
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError

from benchmarks.model import FOLDER
from benchmarks.services import free_port
from tests.live import PATIENCE, Line, eventually

CLARA = Path(sys.executable).with_name("clara")
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Installation:
    def __init__(self, folder, program=CLARA, **settings):
        self.folder, self.program, self.process = folder, str(program), None
        self.environment = {**os.environ, "CLARA_DATA_DIR": str(folder / "data"), **settings}
        # Only the tests' own process needs it.
        self.environment.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)
        self.port = free_port()
        folder.mkdir(exist_ok=True)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()

    def run(self, *arguments, check=True):
        done = subprocess.run(
            [self.program, *arguments], env=self.environment, cwd=self.folder, capture_output=True, text=True
        )
        assert done.returncode == 0 or not check, done.stderr
        return done

    def set_up_demo(self):
        self.run("setup", "--demo", "--model-dir", str(FOLDER))

    def token(self, *holder):
        return self.run("token", *holder).stdout.strip()

    def serve(self, *flags):
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [self.program, "serve", "--port", str(self.port), *flags],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        # A first start may also make the demo, on a busy machine.
        eventually(self._is_ready, patience=4 * PATIENCE)

    def kill(self):
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    def get(self, path, token=None, method="GET"):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}{path}", headers=headers, method=method)
        with _direct.open(request, timeout=PATIENCE) as response:
            return response.read().decode()

    def post(self, path, token):
        return self.get(path, token, "POST")

    def send(self, path, token, body):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/octet-stream"}
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}{path}", body, headers)
        with _direct.open(request, timeout=4 * PATIENCE) as response:
            return response.read()

    def health(self):
        try:
            return json.loads(self.get("/healthz"))
        except HTTPError as failing:
            return json.load(failing)

    def rows(self, path, token):
        return json.loads(self.get(f"/api/v1/{path}", token))["results"]

    def open(self, path, token):
        return Line(f"ws://127.0.0.1:{self.port}{path}", token)

    def _is_ready(self):
        assert self.process.poll() is None, self.log
        try:
            return self.get("/healthz")
        except OSError:
            return False
