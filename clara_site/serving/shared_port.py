"""HTTPS and plain HTTP on one port, so that a device which comes to the plain address can be told what to do."""

import asyncio
import socket
from contextlib import suppress
from functools import partial
from typing import Any

from uvicorn.protocols.http.auto import AutoHTTPProtocol

from clara_site.serving import addresses
from clara_site.serving.tls import Certificates

# The first byte of every TLS connection. No HTTP method starts with it.
TLS_HANDSHAKE = b"\x16"
FIRST_BYTE_SECONDS = 30

# The event loop keeps only weak references to tasks.
_handing_over: set[asyncio.Task[None]] = set()


class SharedPort(asyncio.Protocol):
    """Stands in for uvicorn's HTTP protocol until the first byte shows whether the connection needs TLS."""

    def __init__(self, certificates: Certificates, **uvicorn_arguments: Any) -> None:
        self._certificates = certificates
        self._http = partial(AutoHTTPProtocol, **uvicorn_arguments)

    def connection_made(self, transport: Any) -> None:
        # The transport would consume the first bytes, and TLS needs them. A copy of its socket outlives it unread.
        try:
            connection = transport.get_extra_info("socket").dup()
        finally:
            transport.abort()
        task = asyncio.create_task(self._hand_over(connection))
        _handing_over.add(task)
        task.add_done_callback(_handing_over.discard)

    async def _hand_over(self, connection: socket.socket) -> None:
        try:
            connection.setblocking(False)
            local_address, first = connection.getsockname()[0], await _peek(connection)
        except OSError:
            first = b""
        if not first:
            connection.close()
            return
        addresses.allow(local_address)
        context = self._certificates.context_at(local_address) if first == TLS_HANDSHAKE else None
        # A device that does not trust the certificate yet breaks the handshake off, which is no fault of the server's.
        with suppress(OSError):
            await asyncio.get_running_loop().connect_accepted_socket(self._http, connection, ssl=context)


async def _peek(connection: socket.socket) -> bytes:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(connection.fileno(), readable.set)
    try:
        await asyncio.wait_for(readable.wait(), FIRST_BYTE_SECONDS)
    finally:
        loop.remove_reader(connection.fileno())
    return connection.recv(1, socket.MSG_PEEK)
