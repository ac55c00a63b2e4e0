import socket

import psutil

from tests.live import eventually
from tests.slow.faults.group import FALL


def is_closed(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def test_workers_leave_with_a_killed_parent_so_that_clara_can_start_again(start):
    # On every address, so that the workers also have to take up Clara's own certificate.
    (server,) = start(1, "--workers", "2", "--host", "0.0.0.0")
    clara = server.clara
    workers = psutil.Process(clara.process.pid).children()
    try:
        clara.process.kill()
        clara.process.wait()

        eventually(lambda: is_closed(clara.port))
    finally:
        for worker in workers:
            if worker.is_running():
                worker.kill()

    clara.serve("--workers", "2", "--host", "0.0.0.0")
    assert server.tablet().ask(FALL)["urgent"]
    assert "Download clara.crt" in clara.get("/trust/")
