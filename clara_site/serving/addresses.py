"""The names and addresses by which devices reach this machine."""

import ipaddress
import re
import socket
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.urls import reverse

from clara_site import environment
from clara_site.serving.authority import is_address

EVERY_ADDRESS = ("0.0.0.0", "::", "")
# Bridges and tunnels, which a tablet on the home's Wi-Fi cannot reach.
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "podman", "cni", "lxc", "tun", "utun", "wg")
_DNS_NAME = re.compile(r"[a-z0-9][a-z0-9_-]*(\.[a-z0-9_-]+)*")


def is_loopback(host: str) -> bool:
    host = canonical(host)
    return ipaddress.ip_address(host).is_loopback if is_address(host) else host == "localhost"


def canonical(host: str) -> str:
    """One spelling for each host: lower case, with no brackets or zone, and IPv4 as IPv4."""
    host = host.strip("[]").partition("%")[0].rstrip(".").lower()
    if not is_address(host):
        return host
    address = ipaddress.ip_address(host)
    return str(getattr(address, "ipv4_mapped", None) or address)


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def network_address() -> str:
    """The likeliest to be on the home's network. A machine that has no address yet gives its name."""
    adapters = sorted(ifaddr.get_adapters(), key=lambda adapter: adapter.name.startswith(_VIRTUAL_ADAPTERS))
    found = (ipaddress.ip_address(ip.ip) for adapter in adapters for ip in adapter.ips if isinstance(ip.ip, str))
    return next((str(ip) for ip in found if not ip.is_loopback and not ip.is_link_local), socket.gethostname())


def https_form(url: str) -> str:
    """The same host and port, since Clara answers HTTPS on the port that it listens on."""
    parts = urlsplit(url)
    return url if parts.scheme == "https" else f"https://{in_url(parts.hostname or '')}:{parts.port or 80}"


def trust_page_of(url: str) -> str:
    """By plain HTTP, since it is for a device that cannot use HTTPS yet."""
    parts = urlsplit(url)
    return f"http://{in_url(parts.hostname or '')}:{parts.port or 443}{reverse('trust')}"


def certifiable_hosts() -> set[str]:
    """Leaves out the patterns in ALLOWED_HOSTS, which would let an authority vouch for other machines."""
    hosts = {canonical(host) for host in [*settings.ALLOWED_HOSTS, *environment.own_hosts()]}
    return {host for host in hosts if is_address(host) or _DNS_NAME.fullmatch(host)}


def host_asked_for(name: str | None, local_address: str) -> str:
    """Which of this machine's hosts a device wants. One that comes by address names none when it starts TLS."""
    name = canonical(name or "")
    if _DNS_NAME.fullmatch(name) and not is_address(name) and name in map(canonical, settings.ALLOWED_HOSTS):
        return name
    # In a container, the address that the device used is not the one at which it arrives.
    public = canonical(urlsplit(settings.CLARA_PUBLIC_URL).hostname or "")
    return public if is_address(public) else canonical(local_address)


def allow(local_address: str) -> None:
    """A connection arrived at this address, so it is the machine's own, even if it was gained after the start."""
    if (host := in_url(canonical(local_address))) not in settings.ALLOWED_HOSTS:
        settings.ALLOWED_HOSTS.append(host)
