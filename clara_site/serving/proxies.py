"""Whose X-Forwarded-For and X-Forwarded-Proto are believed."""

import ipaddress

LOOPBACK = ["127.0.0.1", "::1"]


def read_proxies(setting: str) -> tuple[list[str], list[str]]:
    """The addresses and networks in FORWARDED_ALLOW_IPS to believe, and the entries that are ignored.

    To believe everyone would let a client invent a new address for each guess at a password or a pairing code.
    """
    entries = [entry.strip() for entry in setting.split(",") if entry.strip()]
    believed = [entry for entry in entries if _names_some_machines(entry)]
    return believed or LOOPBACK, [entry for entry in entries if entry not in believed]


def _names_some_machines(entry: str) -> bool:
    try:
        return ipaddress.ip_network(entry).prefixlen > 0
    except ValueError:
        return False
