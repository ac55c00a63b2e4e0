"""Logs that hold no resident's words."""

import logging
import traceback
from typing import Any


class DiscreetFormatter(logging.Formatter):
    """Gives an exception's type and place but not its message, which may quote the text that caused it."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatException(self, ei: Any) -> str:
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + (kind.__name__ if kind else "")
