"""Tokens and one-time codes. Only their digests are stored."""

import hashlib
import secrets

from companion.core.text.plain import storable

# No 0/O or 1/I/L: codes are read off one screen and typed on another.
_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


def new_token() -> str:
    return f"clara_{secrets.token_urlsafe(32)}"


def new_code(groups: int) -> str:
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(groups))


def digest(token: str) -> str:
    return hashlib.sha256(storable(token).encode()).hexdigest()


def code_digest(code: str) -> str:
    return digest("".join(filter(str.isalnum, code.upper())))


def bearer(authorization: str) -> str | None:
    """The token in an Authorization header."""
    scheme, _, token = authorization.strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None
