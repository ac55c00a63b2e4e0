from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import settings as hypothesis

from benchmarks.model import load_embedder
from companion.knowledge.bank import entries_at, load_starter_text
from companion.providers.hearing import OnnxHearing
from companion.providers.hub import ModelUnavailable
from companion.runtime import configured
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


@pytest.fixture(scope="session")
def hearing():
    model = configured.hearing()
    assert model, "The hearing model ships in the package, and could not be loaded"
    return model


@pytest.fixture(params=["loading", "running", "nonsense"])
def failing_hearing(request, monkeypatch):
    """Each way in which the hearing model can fail."""

    def run(outputs, feed):
        if request.param == "running":
            raise RuntimeError
        return [np.full((1, len(broken._labels[output])), np.nan) for output in outputs]

    broken = OnnxHearing()
    broken._session = SimpleNamespace(run=run)
    monkeypatch.setattr(configured, "hearing", lambda: None if request.param == "loading" else broken)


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
