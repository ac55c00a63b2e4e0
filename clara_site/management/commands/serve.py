import socket
import ssl
from pathlib import Path
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connection

from clara_site.management.commands import setup
from companion import configured
from companion.sockets.frames import FRAME_BYTES

EVERY_ADDRESS = ("0.0.0.0", "::")
PEM_BYTES = 1024 * 1024


class Command(setup.Command):
    help = "Set up, then serve the pages and sockets."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets tablets in the building connect")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1)
        parser.add_argument("--certfile", type=Path, help="a PEM certificate: serve HTTPS, which microphones need")
        parser.add_argument("--keyfile", type=Path, help="its private key, unless that is in the same file")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["workers"] != 1:
            raise CommandError("--workers must be 1: alerts would not cross from one process to another.")
        scheme = self.secure(options["certfile"], options["keyfile"])
        listener = self.listen(options["host"], options["port"])
        self.prepare(options)
        host = socket.gethostname() if options["host"] in EVERY_ADDRESS else options["host"]
        host = f"[{host}]" if ":" in host else host
        address = settings.CLARA_PUBLIC_URL or f"{scheme}://{host}:{listener.getsockname()[1]}"
        settings.ALLOWED_HOSTS.append(host)
        settings.CLARA_LINK_BASE = address
        self.say(f"Language model: {settings.CLARA_LLM_MODEL if configured.resident_model() else 'none'}")
        self.say(f"\nClara      {address}/\nResidents  {address}/chat/")
        self.say(f"Portal     {address}/portal/\nAdmin      {address}/admin/")
        self.introduce(address)
        connection.close()
        config = uvicorn.Config(
            "clara_site.asgi:application",
            lifespan="on",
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
        uvicorn.Server(config).run(sockets=[listener])

    def secure(self, certificate: Path | None, key: Path | None) -> str:
        """Checks the certificate before a long set-up, and gives the scheme."""
        if certificate is None:
            if key:
                raise CommandError("--keyfile needs --certfile.")
            return "http"
        if settings.CLARA_PUBLIC_URL.startswith("http:"):
            raise CommandError("CLARA_PUBLIC_URL must start with https: when --certfile is given.")
        for flag, path, label in (("--certfile", certificate, "CERTIFICATE"), ("--keyfile", key, "PRIVATE KEY")):
            try:
                with (path or certificate).open("rb") as file:
                    contents = file.read(PEM_BYTES)
            except OSError as error:
                raise CommandError(f"{flag}: cannot read {path} ({error.strerror}).") from error
            if f"{label}-----".encode() not in contents:
                raise CommandError(f"{flag}: {path or certificate} holds no {label.lower()} in PEM form.")

        def refuse_passphrase() -> str:
            raise CommandError("--keyfile: the key has a passphrase, so Clara could not restart unattended.")

        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, refuse_passphrase)
        except ssl.SSLError as error:
            cause = "the key is not this certificate's" if "MISMATCH" in str(error) else error
            raise CommandError(f"--certfile and --keyfile cannot be used: {cause}.") from error
        settings.SESSION_COOKIE_SECURE = settings.CSRF_COOKIE_SECURE = True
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
