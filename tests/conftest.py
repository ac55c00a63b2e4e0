import pytest
from hypothesis import settings as hypothesis

from benchmarks.model import load_embedder
from companion.knowledge.bank import entries_at, load_starter_text
from companion.providers.hub import ModelUnavailable
from moderator.actions import load_starter_themes
from tests.factories import HomeFactory
from tests.live import LiveSite

hypothesis.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
hypothesis.load_profile("quick")


@pytest.fixture(scope="session")
def embedder():
    try:
        return load_embedder()
    except ModelUnavailable as error:
        pytest.skip(f"no embedding model: {error}")


@pytest.fixture
def home(db):
    # Each test's bank starts again from version 0.
    entries_at.cache_clear()
    return HomeFactory()


@pytest.fixture
def bank(home):
    load_starter_text()
    load_starter_themes()
    home.refresh_from_db()


@pytest.fixture
def site(transactional_db, home, bank):
    """The real server, with its sockets and loops, on the test's database."""
    with LiveSite() as running:
        yield running
