import os
import socket
from pathlib import Path
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connection
from uvicorn.supervisors import Multiprocess

from clara_site import environment
from clara_site.certificates import check_certificate
from clara_site.fetching import ModelFetcher
from clara_site.management.commands import setup
from companion import configured, switchboard
from companion.sockets.frames import FRAME_BYTES

EVERY_ADDRESS = ("0.0.0.0", "::")
MOST_WORKERS = 64
# Enough for the embedding model on a working network, so that the first message gets the whole risk screen.
HEAD_START_SECONDS = 20


class Command(setup.Command):
    help = "Set up, then serve the pages and sockets."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets tablets in the building connect")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="above 1 needs DATABASE_URL and REDIS_URL")
        parser.add_argument("--certfile", type=Path, help="a PEM certificate: serve HTTPS, which microphones need")
        parser.add_argument("--keyfile", type=Path, help="its private key, unless that is in the same file")

    def handle(self, *args: Any, **options: Any) -> None:
        self.check_workers(options["workers"])
        scheme = self.secure(options["certfile"], options["keyfile"])
        listener = self.listen(options["host"], options["port"])
        self.prepare(options)
        host = socket.gethostname() if options["host"] in EVERY_ADDRESS else options["host"]
        host = f"[{host}]" if ":" in host else host
        address = settings.CLARA_PUBLIC_URL or f"{scheme}://{host}:{listener.getsockname()[1]}"
        self.adopt(address, host)
        self.say(f"Language model: {settings.CLARA_LLM_MODEL if configured.resident_model() else 'none'}")
        self.say(f"\nClara      {address}/\nResidents  {address}/chat/")
        self.say(f"Portal     {address}/portal/\nAdmin      {address}/admin/")
        self.introduce(address)
        connection.close()
        environment.allow_many_sockets()
        config = uvicorn.Config(
            "clara_site.asgi:application",
            lifespan="on",
            workers=options["workers"],
            # Loading the models can keep a worker from answering for longer than the default.
            timeout_worker_healthcheck=30,
            log_config=None,
            # Addresses can hold a pairing code or a search for a resident's words.
            access_log=False,
            server_header=False,
            # Room to answer an oversized frame with an error. Far past that, the socket is closed unread.
            ws_max_size=FRAME_BYTES * 16,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=3,
            ssl_certfile=options["certfile"],
            ssl_keyfile=options["keyfile"],
        )
        if config.workers == 1:
            uvicorn.Server(config).run(sockets=[listener])
        else:
            # This process only watches the workers, and replaces any that dies.
            connection.close_pool()  # type: ignore[attr-defined]
            Multiprocess(config, [listener]).run()

    def fetch_models(self) -> None:
        """A hub that does not answer ends the head start early. Each worker loads a model when its files appear."""
        # Progress bars would be drawn over the addresses and the log.
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        fetcher = ModelFetcher(self.say, keep_trying=True)
        fetcher.start()
        fetcher.embedder_tried.wait(HEAD_START_SECONDS)

    def check_workers(self, workers: int) -> None:
        if not 1 <= workers <= MOST_WORKERS:
            raise CommandError(f"--workers must be from 1 to {MOST_WORKERS}.")
        lacking = []
        if connection.vendor != "postgresql":
            lacking.append("DATABASE_URL, because on SQLite the processes would queue for one write lock")
        if not switchboard.relay.is_needed:
            lacking.append("REDIS_URL, because an alert would be late to reach screens on another process")
        if workers > 1 and lacking:
            raise CommandError(f"--workers above 1 needs {', and '.join(lacking)}.")

    def adopt(self, address: str, host: str) -> None:
        """Here, and through the environment in each worker, which reads the settings afresh."""
        settings.ALLOWED_HOSTS.append(host)
        settings.CLARA_LINK_BASE = os.environ["CLARA_LINK_BASE"] = address
        settings.SESSION_COOKIE_SECURE = settings.CSRF_COOKIE_SECURE = address.startswith("https:")
        os.environ["CLARA_ALLOWED_HOSTS"] = ",".join(settings.ALLOWED_HOSTS)

    def secure(self, certificate: Path | None, key: Path | None) -> str:
        """Checks the certificate before a long set-up, and gives the scheme."""
        if certificate is None:
            if key:
                raise CommandError("--keyfile needs --certfile.")
            return "http"
        if settings.CLARA_PUBLIC_URL.startswith("http:"):
            raise CommandError("CLARA_PUBLIC_URL must start with https: when --certfile is given.")
        check_certificate(certificate, key)
        return "https"

    def listen(self, host: str, port: int) -> socket.socket:
        """Takes the port first, so that a busy one is reported before a long set-up."""
        listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind((host, port))
        except (OSError, OverflowError) as error:
            listener.close()
            raise CommandError(f"Cannot listen on {host}:{port}: {error}. Choose another --host or --port.") from error
        return listener
