"""The shared port on loopback, with a small application behind it."""

import socket
import ssl
import threading
from contextlib import contextmanager
from functools import partial

import uvicorn

from clara_site.serving.shared_port import SharedPort
from tests.live import PATIENCE, eventually


async def name_the_scheme(scope, receive, send):
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": scope["scheme"].encode()})


@contextmanager
def listening(certificates, application=name_the_scheme, host="127.0.0.1", **options):
    listener, protocol = socket.create_server((host, 0)), partial(SharedPort, certificates)
    config = uvicorn.Config(application, http=protocol, lifespan="off", log_config=None, **options)
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    eventually(lambda: server.started)
    try:
        yield listener.getsockname()[1]
    finally:
        server.should_exit = True
        thread.join(PATIENCE)


def trusting(authority_pem):
    context = ssl.create_default_context(cadata=authority_pem.decode())
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    return context


def handshake(port, authority_pem, name=None, address="127.0.0.1"):
    """The server's certificate, as seen by a device that trusts only this authority."""
    with (
        socket.create_connection((address, port), PATIENCE) as plain,
        trusting(authority_pem).wrap_socket(plain, server_hostname=name or address) as secure,
    ):
        return secure.getpeercert()
