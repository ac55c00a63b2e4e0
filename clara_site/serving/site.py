"""The address that Clara gives out, and who provides its HTTPS."""

import os
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings

from clara_site.serving import addresses


@dataclass(frozen=True)
class Site:
    address: str
    has_own_certificate: bool

    @property
    def host(self) -> str:
        return addresses.canonical(urlsplit(self.address).hostname or "")


def choose_site(host: str, port: int, *, on_network: bool, has_certfile: bool) -> Site:
    public = settings.CLARA_PUBLIC_URL
    if not public:
        if host in addresses.EVERY_ADDRESS:
            # A tablet can seldom look up a machine's name, but an operator's certificate is likely to be for that.
            host = socket.gethostname() if has_certfile else addresses.network_address()
        scheme = "https" if on_network or has_certfile else "http"
        address = f"{scheme}://{addresses.in_url(host)}:{port}"
        return Site(address, has_own_certificate=on_network and not has_certfile)
    # An https: address is a proxy's, unless it names the very port that Clara listens on.
    has_proxy = public.startswith("https:") and urlsplit(public).port != port
    if has_certfile or has_proxy or not on_network:
        return Site(public, has_own_certificate=False)
    return Site(addresses.https_form(public), has_own_certificate=True)


def adopt(site: Site, listening_on: str) -> None:
    """Here, and through the environment in each worker, which reads the settings afresh."""
    hosts = {site.host, listening_on}.difference(addresses.EVERY_ADDRESS)
    settings.ALLOWED_HOSTS.extend(map(addresses.in_url, hosts))
    os.environ["CLARA_ALLOWED_HOSTS"] = ",".join(settings.ALLOWED_HOSTS)
    settings.CLARA_LINK_BASE = os.environ["CLARA_LINK_BASE"] = site.address
    settings.SESSION_COOKIE_SECURE = settings.CSRF_COOKIE_SECURE = site.address.startswith("https:")
    if settings.CLARA_PUBLIC_URL:
        settings.CLARA_PUBLIC_URL = os.environ["CLARA_PUBLIC_URL"] = site.address
        settings.CSRF_TRUSTED_ORIGINS = [site.address]
    settings.CLARA_OWN_CERTIFICATE = site.has_own_certificate
    os.environ["CLARA_OWN_CERTIFICATE"] = str(site.has_own_certificate)
    if site.has_own_certificate:
        settings.SECURE_SSL_REDIRECT, settings.SECURE_HSTS_SECONDS = False, 0
