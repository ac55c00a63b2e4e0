"""The child's side of `child_reader`: takes pickled work on standard input, and answers on standard output."""

import contextlib
import os
import pickle
import queue
import sys
import threading
import tracemalloc
from enum import Enum
from typing import IO, Any

MOST_MEMORY_BYTES = 512 * 1024 * 1024
# What a result may occupy once the parent has unpickled it.
MOST_RESULT_BYTES = 64 * 1024 * 1024


class ChildResult(Enum):
    PROGRESS = "progress"
    RETURNED = "returned"
    RAISED = "raised"


def main() -> None:
    # Whatever a library prints must not be taken for a reply.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    _set_hard_memory_limit()
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_receive_jobs, args=(jobs,), daemon=True).start()
    while True:
        _do_job(jobs.get(), replies)


def _set_hard_memory_limit() -> None:
    """The parent watches the memory in use. This holds even if a busy parent looks too late."""
    if sys.platform == "linux":
        import resource

        # It fails only where the system's own limit is already lower.
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (2 * MOST_MEMORY_BYTES, 2 * MOST_MEMORY_BYTES))


def _receive_jobs(jobs: queue.SimpleQueue[bytes]) -> None:
    """The input closes when the parent dies. The child then goes too, even in the middle of a file."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _do_job(job: bytes, replies: IO[bytes]) -> None:
    def send(reply: ChildResult, value: Any) -> None:
        message = pickle.dumps((reply.value, value))
        if reply is ChildResult.RETURNED and _unpickled_size(message) > MOST_RESULT_BYTES:
            raise MemoryError
        replies.write(message)
        replies.flush()

    try:
        work, arguments, reports_progress = pickle.loads(job)
        if reports_progress:
            arguments = (*arguments, lambda *values: send(ChildResult.PROGRESS, values))
        send(ChildResult.RETURNED, work(*arguments))
    except Exception as error:
        send(ChildResult.RAISED, error)


def _unpickled_size(message: bytes) -> int:
    """Measured, because a table of short strings occupies more than ten times the length of its pickle."""
    tracemalloc.start()
    try:
        pickle.loads(message)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


if __name__ == "__main__":
    main()
