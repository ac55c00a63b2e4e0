import pytest
from hypothesis import settings

from benchmarks.model import load_embedder
from companion.providers.embedding_files import ModelUnavailable

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def embedder():
    try:
        return load_embedder()
    except ModelUnavailable as error:
        pytest.skip(f"no embedding model: {error}")
