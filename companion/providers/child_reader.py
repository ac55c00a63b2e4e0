"""Reads uploaded files in a child process, so that no file can exhaust the process that takes calls.

A small file can unpack to gigabytes inside a decoder, where no check of its header can foresee it. The child is
killed when it passes a limit. This bounds memory and time. It is not a sandbox: the child has the server's rights.
"""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import psutil

from companion.providers import child_reader_main
from companion.providers.child_reader_main import MOST_MEMORY_BYTES, ChildResult

T = TypeVar("T")

_WATCH_SECONDS = 0.01
# A child that has grown past this is not used again, so that each file has nearly the whole allowance.
_REUSABLE_BYTES = MOST_MEMORY_BYTES // 4


class TooDemanding(Exception):
    """Reading the file needed more memory or time than is allowed, or crashed the decoder."""


class ChildReader:
    """Reads one file at a time. The child is kept for `idle_seconds`, as it is slower to start than to read a file."""

    def __init__(self, *, most_seconds: float, idle_seconds: float = 20) -> None:
        self._most_seconds, self._idle_seconds = most_seconds, idle_seconds
        self._in_use = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._idle_timer: threading.Timer | None = None
        atexit.register(self._stop)

    def run(self, work: Callable[..., T], *arguments: Any, progress: Callable[..., None] | None = None) -> T:
        """Returns or raises what `work(*arguments)` does, or raises `TooDemanding`.

        `work` must be a module's own function that needs no Django, and what passes each way must pickle.
        With `progress`, `work` gets one more argument: a function whose calls are repeated here on `progress`.
        """
        with self._in_use:
            if self._idle_timer:
                self._idle_timer.cancel()
            if self._child is None or self._child.poll() is not None:
                self._stop()
                self._child = _start_child()
            try:
                with _killed_past_limits(self._child, self._most_seconds):
                    reply, value = _exchange(self._child, work, arguments, progress)
            except BaseException:
                self._stop()
                raise
            if _memory_of(self._child) > _REUSABLE_BYTES:
                self._stop()
            else:
                self._idle_timer = threading.Timer(self._idle_seconds, self._stop_if_idle)
                self._idle_timer.daemon = True
                self._idle_timer.start()
        if reply is ChildResult.RAISED:
            raise TooDemanding if isinstance(value, MemoryError) else value
        return value

    def _stop_if_idle(self) -> None:
        with self._in_use:
            # A file that came while this timer waited for the lock has started a newer one.
            if threading.current_thread() is self._idle_timer:
                self._stop()

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            # Leaving the block closes the pipes and collects the process.
            with contextlib.suppress(OSError), child:
                child.kill()


def _start_child() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", child_reader_main.__name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # A decoder's complaints may quote the file.
        stderr=subprocess.DEVNULL,
        # Otherwise NumPy reserves memory for a thread on every core.
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
    )


def _exchange(
    child: subprocess.Popen[bytes],
    work: Callable[..., Any],
    arguments: tuple[Any, ...],
    progress: Callable[..., None] | None,
) -> tuple[ChildResult, Any]:
    assert child.stdin is not None
    assert child.stdout is not None
    # If the child has died, the read below says so.
    with contextlib.suppress(OSError):
        # Pickled twice, so that the child can report a failure to import `work` like any other error.
        pickle.dump(pickle.dumps((work, arguments, progress is not None)), child.stdin)
        child.stdin.flush()
    while True:
        try:
            name, value = pickle.load(child.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise TooDemanding from None
        if ChildResult(name) is not ChildResult.PROGRESS:
            return ChildResult(name), value
        if progress:
            progress(*value)


@contextlib.contextmanager
def _killed_past_limits(child: subprocess.Popen[bytes], most_seconds: float) -> Iterator[None]:
    finished, deadline = threading.Event(), time.monotonic() + most_seconds

    def watch() -> None:
        while not finished.wait(_WATCH_SECONDS):
            if time.monotonic() > deadline or _memory_of(child) > MOST_MEMORY_BYTES:
                child.kill()
                return

    watcher = threading.Thread(target=watch, name="clara-reader-watch", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


def _memory_of(child: subprocess.Popen[bytes]) -> int:
    try:
        return psutil.Process(child.pid).memory_info().rss
    except psutil.NoSuchProcess:
        return 0
