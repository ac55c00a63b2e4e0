"""DATABASE_URL and REDIS_URL as Django's settings. No error quotes them, because they hold passwords."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

# For each process. The sockets' threads keep theirs, so pages can never take the connection that an alert needs.
POOL_SIZE = 18
CONNECT_SECONDS = 3


def database(url: str, folder: Path) -> dict[str, Any]:
    if not url:
        return _sqlite(folder / "clara.sqlite3")
    _require("DATABASE_URL", url, ("postgres", "postgresql"), "psycopg_pool")
    config: dict[str, Any] = environ.Env.db_url_config(url)
    if not config.get("NAME"):
        raise ImproperlyConfigured("DATABASE_URL names no database. It looks like postgres://user:password@host/name")
    # The pool's own retries back off for minutes. Giving up early lets the next request try afresh.
    pool = {"min_size": 1, "max_size": POOL_SIZE, "timeout": CONNECT_SECONDS, "reconnect_timeout": 1}
    # Without these, a server that has vanished holds a thread for a quarter of an hour.
    link = {"connect_timeout": CONNECT_SECONDS, "tcp_user_timeout": 10_000, "keepalives_idle": 5}
    options = {**link, "keepalives_interval": 2, **config.get("OPTIONS", {}), "pool": pool}
    return {**config, "CONN_MAX_AGE": 0, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}


def channel_layer(url: str, home: str) -> dict[str, Any]:
    if not url:
        return {"BACKEND": "channels.layers.InMemoryChannelLayer"}
    _require("REDIS_URL", url, ("redis", "rediss", "unix"), "channels_redis")
    # The other Redis layer drops idle sockets, and messages under load.
    # Pub/sub ignores Redis's database numbers, so the prefix keeps homes that share a server apart.
    return {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [{"address": url, "socket_connect_timeout": CONNECT_SECONDS}], "prefix": f"clara.{home}."},
    }


def _sqlite(file: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": file,
        "OPTIONS": {
            # IMMEDIATE makes writers queue instead of failing; FULL keeps an alert through a power cut.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
    }


def _require(variable: str, url: str, schemes: tuple[str, ...], package: str) -> None:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        raise ImproperlyConfigured(f"{variable} is not a URL. Percent-encode any punctuation in a password.") from None
    if parts.scheme not in schemes:
        raise ImproperlyConfigured(f"{variable} must start with {schemes[0]}://, or be unset.")
    if find_spec(package) is None:
        raise ImproperlyConfigured(f"{variable} needs the cluster extra: pip install '/path/to/checkout[cluster]'")
