"""Settings that come from this machine."""

import contextlib
import os
import secrets
import socket
import sys
from pathlib import Path
from urllib.parse import urlsplit

import ifaddr
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path


def data_folder() -> Path:
    folder = Path(os.environ.get("CLARA_DATA_DIR") or user_data_path("clara", appauthor=False)).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"CLARA_DATA_DIR: cannot use {folder} as a folder ({error.strerror})") from error
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        # Linked into place, so that two processes starting together agree on one whole key.
        draft = folder / f"secret-key.{os.getpid()}"
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(50))
        try:
            os.link(draft, path)
        except FileExistsError:
            pass
        finally:
            draft.unlink()
    return path.read_text().strip()


def own_hosts() -> list[str]:
    """The names and addresses by which a tablet in the building reaches this machine."""
    addresses = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    name = socket.gethostname()
    literals = [address if isinstance(address, str) else f"[{address[0]}]" for address in addresses]
    return ["localhost", "127.0.0.1", "[::1]", name, f"{name}.local", *literals]


def public_url() -> str:
    url = os.environ.get("CLARA_PUBLIC_URL", "").strip().rstrip("/")
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if url and not is_usable:
        raise ImproperlyConfigured(f"CLARA_PUBLIC_URL must look like https://clara.example.org, not {url!r}")
    return url


def seconds(variable: str, default: float) -> float:
    text = os.environ.get(variable, "").strip()
    try:
        value = float(text) if text else default
    except ValueError:
        value = 0
    if not 0 < value <= 600:
        raise ImproperlyConfigured(f"{variable} must be a number of seconds above 0 and up to 600, not {text!r}")
    return value


def log_format() -> str:
    chosen = os.environ.get("CLARA_LOG_FORMAT", "").strip().lower() or ("text" if sys.stderr.isatty() else "json")
    if chosen not in ("text", "json"):
        raise ImproperlyConfigured(f"CLARA_LOG_FORMAT must be json or text, not {chosen!r}")
    return chosen


def allow_many_sockets() -> None:
    """The usual limit of 1,024 open files is fewer than a group of homes has tablets."""
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = 65536 if hard == resource.RLIM_INFINITY else min(hard, 65536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
