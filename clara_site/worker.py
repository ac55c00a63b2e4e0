"""What each process that serves does as it starts."""

import multiprocessing
import os
import signal
import threading
import time
from multiprocessing.process import BaseProcess
from typing import Any

# Longer than a graceful shutdown takes.
EXIT_SECONDS = 5


def load_application() -> Any:
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_exit_after, args=[parent], daemon=True).start()
    # Imported here and in this order, because the first sets Django up.
    from clara_site.asgi import application
    from clara_site.serving.plain_http import guard_plain_http

    return guard_plain_http(application)


def _exit_after(parent: BaseProcess) -> None:
    """A worker that outlived a killed parent would keep the port, and Clara could not be started again."""
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(EXIT_SECONDS)
    os._exit(1)
