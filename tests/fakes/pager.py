"""A notification service on loopback, for Apprise's json:// scheme."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Pager:
    def __init__(self, failures=0):
        self.failures, self.messages = failures, []

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.pager = self
        self.address = f"json://127.0.0.1:{self._server.server_port}/"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        pager, body = self.server.pager, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        failing = pager.failures > 0
        if failing:
            pager.failures -= 1
        else:
            pager.messages.append(body)
        self.send_response(503 if failing else 200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        """Keeps requests out of the test output."""
