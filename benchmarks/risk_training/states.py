"""The embedder's token states for each example, kept on disk so that only new examples are embedded."""

import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.model import FOLDER, load_embedder
from benchmarks.risk_training.fitting import HalfVector, Labels, fit_network
from companion.core.ports import Vector
from companion.core.risk.network import Weights

CACHE = FOLDER.parent.parent / f"risk-states-{FOLDER.name}.sqlite3"
THREADS = 4
# An interrupted run keeps every whole batch.
BATCH = 1000


def token_states(texts: Sequence[str], embed: Callable[[str], Vector], cache: Path = CACHE) -> list[HalfVector]:
    cache.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache)) as store, ThreadPoolExecutor(THREADS) as threads:
        store.execute("CREATE TABLE IF NOT EXISTS states (text TEXT PRIMARY KEY, tokens INTEGER, halves BLOB)")
        missing = sorted(set(texts) - {text for (text,) in store.execute("SELECT text FROM states")})
        for at in range(0, len(missing), BATCH):
            batch = missing[at : at + BATCH]
            rows = [
                (text, len(states), states.astype(np.float16).tobytes())
                for text, states in zip(batch, threads.map(embed, batch), strict=True)
            ]
            with store:
                store.executemany("INSERT OR REPLACE INTO states VALUES (?, ?, ?)", rows)
        found = (store.execute("SELECT tokens, halves FROM states WHERE text = ?", [text]).fetchone() for text in texts)
        return [np.frombuffer(halves, np.float16).reshape(tokens, -1) for tokens, halves in found]


def fit_from_cache(texts: Sequence[str], labels: Labels, seed: int) -> Weights:
    """For a worker process: reading the states is quicker than being sent them."""
    return fit_network(token_states(texts, load_embedder().run), labels, seed)
