"""Speech has threads of its own, which give way to those that carry text and alerts."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

NICENESS = 5


def yielding_thread(name: str) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, name, initializer=_give_way)


def _give_way() -> None:
    """Only Linux ranks a process's threads apart. A model's own threads inherit the rank of the one that loads it."""
    if sys.platform == "linux":
        thread = threading.get_native_id()
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + NICENESS)
