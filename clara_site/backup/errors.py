import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django import db
from django.conf import settings
from django.core.management import CommandError


class Refused(CommandError):
    """Why there is no backup, or no restore, in words for the operator."""


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """Puts `failure` before the cause of anything that a disk or a database does wrong."""
    try:
        yield
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise Refused(f"{failure}: {error.strerror or error}{place}.") from error
    except (db.Error, sqlite3.Error) as error:
        # PostgreSQL's further lines quote the row.
        cause = str(error).partition("\n")[0].rstrip(".")
        # SQLite does not say which file it could not write.
        hint = f" Check the space in {settings.CLARA_DATA_DIR}." if "disk" in cause else ""
        raise Refused(f"{failure}: the database reports “{cause}”.{hint}") from error
