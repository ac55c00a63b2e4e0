import io
import os
import socket
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import segno
import uvicorn
from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connection
from uvicorn.supervisors import Multiprocess

from clara_site import environment
from clara_site.background.fetching import ModelFetcher
from clara_site.management.commands import setup
from clara_site.serving import addresses, own_certificates
from clara_site.serving.given_certificate import check_certificate
from clara_site.serving.proxies import read_proxies
from clara_site.serving.shared_port import SharedPort
from clara_site.serving.site import Site, adopt, choose_site
from clara_site.serving.tls import Certificates
from companion.runtime import configured, switchboard
from companion.runtime.frames import FRAME_BYTES

MOST_WORKERS = 64


class Command(setup.Command):
    help = "Set up, then serve the pages and sockets."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--host", default="127.0.0.1", help="0.0.0.0 lets tablets in the building connect, by HTTPS"
        )
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="above 1 needs DATABASE_URL and REDIS_URL")
        parser.add_argument("--certfile", type=Path, help="a PEM certificate, to serve in place of Clara's own")
        parser.add_argument("--keyfile", type=Path, help="its private key, unless that is in the same file")

    def handle(self, *args: Any, **options: Any) -> None:
        self.check_workers(options["workers"])
        certificate, key = options["certfile"], options["keyfile"]
        self.check_given_certificate(certificate, key)
        host = options["host"]
        listener = self.listen(host, options["port"])
        bound_to, port = listener.getsockname()[:2]
        site = choose_site(host, port, on_network=not addresses.is_loopback(bound_to), has_certfile=bool(certificate))
        adopt(site, host)
        self.prepare(options)
        address, proxies = site.address, self.proxies()
        self.say(f"Language model: {settings.CLARA_LLM_MODEL if configured.resident_model() else 'none'}")
        if site.has_own_certificate:
            self.explain_trust(site)
        self.say(f"\nClara      {address}/\nResidents  {address}/chat/")
        self.say(f"Portal     {address}/portal/\nAdmin      {address}/admin/")
        if site.has_own_certificate and host in addresses.EVERY_ADDRESS:
            self.say(f"On this machine, http://localhost:{port}/ needs no certificate.")
        self.introduce(address)
        connection.close()
        certificates = Certificates(certificate, key) if certificate or site.has_own_certificate else None
        self.run_server(listener, options["workers"], proxies, certificates)

    def run_server(
        self, listener: socket.socket, workers: int, proxies: list[str], certificates: Certificates | None
    ) -> None:
        environment.allow_many_sockets()
        config = uvicorn.Config(
            "clara_site.worker:load_application",
            factory=True,
            forwarded_allow_ips=proxies,
            lifespan="on",
            workers=workers,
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
        )
        if certificates:
            config.http = partial(SharedPort, certificates)  # type: ignore[assignment]
            if sys.platform == "win32":
                # Windows's usual event loop cannot wait for a byte without reading it.
                config.loop = "asyncio:SelectorEventLoop"
        if config.workers == 1:
            uvicorn.Server(config).run(sockets=[listener])
        else:
            # This process only watches the workers, and replaces any that dies.
            connection.close_pool()  # type: ignore[attr-defined]
            Multiprocess(config, [listener]).run()

    def fetch_models(self, *, for_demo: bool) -> None:
        """Goes on behind the server. Each worker loads a model when its files appear."""
        # Progress bars would be drawn over the addresses and the log.
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        fetcher = ModelFetcher(self.say, keep_trying=True)
        fetcher.start()
        if for_demo:
            fetcher.give_head_start()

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

    def check_given_certificate(self, certificate: Path | None, key: Path | None) -> None:
        if key and not certificate:
            raise CommandError("--keyfile needs --certfile.")
        if certificate:
            if settings.CLARA_PUBLIC_URL.startswith("http:"):
                raise CommandError("CLARA_PUBLIC_URL must start with https: when --certfile is given.")
            check_certificate(certificate, key)

    def explain_trust(self, site: Site) -> None:
        # Made now, so that a data folder that cannot hold it is reported at the start.
        own_certificates.certificate_file(site.host)
        page, drawing = addresses.trust_page_of(site.address), io.StringIO()
        self.say(f"\nClara has made its own certificate. On each tablet, phone and computer, first open\n{page}")
        segno.make(page).terminal(drawing, compact=True, border=2)
        # Some consoles cannot draw blocks, and the address above is enough.
        with suppress(UnicodeEncodeError):
            self.say(drawing.getvalue())
        for authority in own_certificates.authorities():
            self.say(f"SHA-256 fingerprint of {authority.name}:\n{authority.fingerprint}")

    def proxies(self) -> list[str]:
        believed, ignored = read_proxies(os.environ.get("FORWARDED_ALLOW_IPS", ""))
        for entry in ignored:
            self.say(f"Warning: {entry!r} in FORWARDED_ALLOW_IPS is ignored. Give the proxy's own address or network.")
        return believed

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
