"""Choosing the certificate for each connection, so that a renewed one is served without a restart."""

import logging
import ssl
import time
from pathlib import Path

from clara_site.serving import addresses, own_certificates

logger = logging.getLogger(__name__)

RELOAD_SECONDS = 60


class Certificates:
    """The operator's certificate and key if they are given, and otherwise Clara's own."""

    def __init__(self, certificate: Path | None = None, key: Path | None = None) -> None:
        self._certificate, self._key = certificate, key
        self._by_address: dict[str, ssl.SSLContext] = {}
        self._by_host: dict[str, tuple[ssl.SSLContext, float]] = {}

    def context_at(self, local_address: str) -> ssl.SSLContext:
        """Holds no certificate itself: one is put in once the device has said which host it wants."""

        def choose(connection: ssl.SSLObject | ssl.SSLSocket, name: str | None, _: object) -> int | None:
            context = self._context_for(addresses.host_asked_for(name, local_address))
            if context is None:
                return ssl.ALERT_DESCRIPTION_INTERNAL_ERROR
            connection.context = context
            return None

        if local_address not in self._by_address:
            self._by_address[local_address] = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self._by_address[local_address].sni_callback = choose
        return self._by_address[local_address]

    def _context_for(self, host: str) -> ssl.SSLContext | None:
        context, loaded_at = self._by_host.get(host, (None, 0.0))
        if context and time.monotonic() - loaded_at < RELOAD_SECONDS:
            return context
        try:
            fresh = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            fresh.load_cert_chain(self._certificate or own_certificates.certificate_file(host), self._key, password="")
            context = fresh
        except Exception:
            # Files that are half replaced, say. The certificate that was loaded before goes on being served.
            logger.exception("The certificate for %s could not be loaded", host)
        if context:
            self._by_host[host] = context, time.monotonic()
        return context
