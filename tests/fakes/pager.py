"""A notification service on loopback. It speaks Apprise's json:// scheme, and enough of ntfy, Gotify and Pushover."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl


class Pager:
    def __init__(self, failures=0, redirect=None, refused_topic=None, hung=False):
        self.failures, self.redirect, self.refused_topic = failures, redirect, refused_topic
        self.messages, self.headers, self.arrivals = [], [], []
        self.answering = threading.Event()
        if not hung:
            self.answering.set()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.pager = self
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.address = f"json://{self.host}/"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        pager, text = self.server.pager, self.rfile.read(int(self.headers["Content-Length"])).decode()
        body = json.loads(text) if text.startswith("{") else dict(parse_qsl(text))
        pager.arrivals.append(body)
        pager.answering.wait()
        if pager.redirect:
            self._answer(pager.redirect)
        elif pager.refused_topic and body["topic"] == pager.refused_topic:
            self._answer(403)
        elif pager.failures > 0:
            pager.failures -= 1
            self._answer(503)
        else:
            pager.headers.append(self.headers)
            pager.messages.append(body)
            self._answer(200)

    def do_GET(self):
        """The sign-in page, or the like, that a redirect leads to."""
        self._answer(200)

    def _answer(self, status):
        self.send_response(status)
        self.send_header("Location", "/moved")
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        """Keeps requests out of the test output."""
