import contextlib
import os
import signal
import time

import psutil
import pytest

from companion.providers.child_reader import ChildReader, TooDemanding
from companion.providers.child_reader_main import MOST_MEMORY_BYTES

reader = ChildReader(most_seconds=60)


def count_to(last, progress):
    for number in range(1, last + 1):
        print("A library's chatter", flush=True)
        progress(number, last)
    return "done"


def hoard():
    held = b"x" * (MOST_MEMORY_BYTES + 1)
    time.sleep(30)
    return len(held)


def crash():
    os.kill(os.getpid(), signal.SIGKILL)


def wide_table():
    # The pickle is 35 MB, and the strings are twice that, because one wide letter widens all the rest.
    return "é" + "x" * 35_000_000 + "’"


def test_results_errors_and_progress_come_from_another_process():
    seen = []

    assert reader.run(os.getpid) != os.getpid()
    assert reader.run(count_to, 2, progress=lambda *step: seen.append(step)) == "done"
    assert seen == [(1, 2), (2, 2)]
    with pytest.raises(ValueError, match="invalid literal"):
        reader.run(int, "seven")


@pytest.mark.parametrize("work", [hoard, crash, wide_table])
def test_demanding_work_is_refused_and_the_next_file_is_read(work):
    with pytest.raises(TooDemanding):
        reader.run(work)

    assert reader.run(len, b"abc") == 3


def test_work_that_never_ends_is_stopped():
    with pytest.raises(TooDemanding):
        ChildReader(most_seconds=0.1).run(time.sleep, 600)


def test_a_cancelled_reading_leaves_no_child_and_no_stale_reply():
    def cancel(*_):
        raise InterruptedError

    child = reader.run(os.getpid)
    with pytest.raises(InterruptedError):
        reader.run(count_to, 2, progress=cancel)

    assert not psutil.pid_exists(child)
    assert reader.run(len, b"abc") == 3


def test_an_idle_child_is_let_go():
    child = ChildReader(most_seconds=60, idle_seconds=0).run(os.getpid)
    with contextlib.suppress(psutil.NoSuchProcess):
        psutil.Process(child).wait(30)

    assert not psutil.pid_exists(child)
