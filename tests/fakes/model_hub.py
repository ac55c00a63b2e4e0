"""A model hub on loopback that takes connections and says nothing, as behind a firewall, until it is opened."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from benchmarks.model import FOLDER
from companion.providers.embeddings import REPOSITORY
from companion.providers.hub import REVISIONS

PINNED = f"/{REPOSITORY}/resolve/{REVISIONS[REPOSITORY]}/"


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        if not self.server.is_open:
            self.server.stopping.wait()
        elif not self.path.startswith(PINNED):
            self.send_error(404)
        else:
            content = (FOLDER / self.path.removeprefix(PINNED)).read_bytes()
            self.send_response(200)
            self.send_header("X-Repo-Commit", REVISIONS[REPOSITORY])
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content if self.command == "GET" else b"")

    do_GET = do_HEAD

    def log_message(self, *arguments):
        pass


class ModelHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.is_open, self.stopping = False, threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.stopping.set()
        self.shutdown()
        self.server_close()
