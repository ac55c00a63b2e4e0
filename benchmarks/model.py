"""The embedding model for benchmarks, training and tests, fetched once into the checkout."""

from pathlib import Path

from companion.providers import embedding_files
from companion.providers.embeddings import MiniLM

FOLDER = Path(__file__).parent.parent / ".cache" / "models" / "all-MiniLM-L6-v2"


def load_embedder() -> MiniLM:
    embedding_files.download(FOLDER)
    return MiniLM(FOLDER)
