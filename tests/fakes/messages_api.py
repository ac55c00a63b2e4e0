"""A Messages API on loopback.

    with MessagesAPI("I am here with you.", HANG) as api:
        Claude("", api.url, "any")

Answers are given in order, and the last is repeated. A string is a finished reply, and a function is given the
request's body and returns an answer. Other processes can use `url` too.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Answer:
    body: str = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    # Seconds before answering. Closing the server ends the wait.
    delay: float = 0


@dataclass(frozen=True)
class Request:
    path: str
    # Names are in lower case.
    headers: dict
    body: dict


def reply(text, stop_reason="end_turn", delay=0, thinking=""):
    blocks = [{"type": "thinking", "thinking": thinking, "signature": "x"}] if thinking else []
    message = {
        "id": "msg_fake",
        "type": "message",
        "role": "assistant",
        "model": "fake",
        "content": [*blocks, {"type": "text", "text": text}],
        "stop_reason": stop_reason,
        "stop_sequence": None,
        "usage": {"input_tokens": 50, "output_tokens": len(text.split())},
    }
    return Answer(json.dumps(message), delay=delay)


def error(status=500, message="Something went wrong", headers=None):
    body = {"type": "error", "error": {"type": "api_error", "message": message}}
    return Answer(json.dumps(body), status, headers or {})


HANG = Answer(delay=3600)
ERROR = error()
OVERLOADED = error(429, headers={"Retry-After": "50"})
REFUSAL = reply("I am here with you.", "refusal")
TRUNCATE = reply("I am here with you, and there was once a", "max_tokens")
HTML = Answer("<html><body>Please sign in to the guest network.</body></html>", headers={"Content-Type": "text/html"})
EMPTY = Answer("{}")
MODES = {"hang": HANG, "error": ERROR, "refusal": REFUSAL, "truncate": TRUNCATE, "html": HTML, "empty": EMPTY}


class MessagesAPI:
    def __init__(self, *answers, mode=None):
        self.requests = []
        self._lock = threading.Lock()
        self.closing = threading.Event()
        self.script(*([MODES[mode]] if mode else answers))

    def script(self, *answers):
        """Replaces the answers still to come."""
        with self._lock:
            self._answers = list(answers) or [ERROR]

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            answer = self._answers.pop(0) if len(self._answers) > 1 else self._answers[0]
        if callable(answer):
            answer = answer(request.body)
        return reply(answer) if isinstance(answer, str) else answer

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        api = self.server.api
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = api.answer(Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body))
        if api.closing.wait(answer.delay):
            return
        content = answer.body.encode()
        headers = {"Content-Type": "application/json", "Content-Length": str(len(content)), **answer.headers}
        try:
            self.send_response(answer.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)
        except ConnectionError:
            # The client reached its deadline first.
            self.close_connection = True

    def log_message(self, *_):
        """Keeps requests out of the test output."""
