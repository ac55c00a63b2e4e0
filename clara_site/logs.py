"""Logs that hold no resident's words."""

import logging
import traceback
from typing import Any

from django.db import OperationalError


class DiscreetFormatter(logging.Formatter):
    """Gives an exception's type and place but not its message, which may quote the text that caused it."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatException(self, ei: Any) -> str:
        _, error, trace = ei
        # These speak of the machine, such as a full disk, and not of the data.
        cause = f": {error}" if isinstance(error, OSError | OperationalError) else ""
        return "".join(traceback.format_tb(trace)) + type(error).__name__ + cause
