"""Fetching embedding and voice models on a thread, so that a bad network cannot keep Clara from taking calls."""

import logging
import threading
import time
from collections.abc import Callable

from django.conf import settings

from companion.providers import embedding_files, hub
from companion.voice import installing

logger = logging.getLogger(__name__)

FIRST_PAUSE_SECONDS = 5
LONGEST_PAUSE_SECONDS = 300
HEAD_START_SECONDS = 8
DOWNLOADING_HEAD_START_SECONDS = 22


class ModelFetcher(threading.Thread):
    """A daemon, because a download that has stalled must not keep the process from exiting."""

    def __init__(self, say: Callable[[str], None], *, keep_trying: bool) -> None:
        super().__init__(name="clara-fetching", daemon=True)
        self._say, self._keep_trying = say, keep_trying
        self._said: set[str] = set()
        # Set once the embedding model is there, or the first try at it has failed.
        self._embedder_tried = threading.Event()

    def give_head_start(self) -> None:
        """Waits briefly for the embedding model, because the demo's history is made once, and reads better with it."""
        if not self._embedder_tried.wait(HEAD_START_SECONDS) and hub.has_answered.is_set():
            self._embedder_tried.wait(DOWNLOADING_HEAD_START_SECONDS)

    def run(self) -> None:
        pause = FIRST_PAUSE_SECONDS
        while not self._fetch_all() and self._keep_trying:
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)

    def _fetch_all(self) -> bool:
        try:
            has_embedder = self._fetch_embedder()
            if installing.lacks_models():
                installing.install_models(self._say_once)
                self._say_once(installing.summary())
            return has_embedder and not installing.lacks_models()
        except Exception:
            logger.exception("The models could not be fetched")
            return False

    def _fetch_embedder(self) -> bool:
        try:
            if not embedding_files.is_installed(settings.CLARA_EMBEDDING_DIR):
                self._say_once("Fetching the embedding model (23 MB)…")
                embedding_files.download(settings.CLARA_EMBEDDING_DIR)
                self._say_once("The embedding model has arrived.")
        except hub.ModelUnavailable as error:
            self._say_once(f"{error}.")
            return False
        finally:
            self._embedder_tried.set()
        return True

    def _say_once(self, text: str) -> None:
        """On a closed network the same failure comes round for as long as Clara runs."""
        if text not in self._said:
            self._said.add(text)
            self._say(text)
