from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.fakes.messages_api import HANG, MessagesAPI
from tests.fakes.pager import Pager
from tests.slow.faults.group import Database, Server, move_in
from tests.slow.processes import Installation


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="package")
def standing_pager():
    with Pager() as pager:
        yield pager


@pytest.fixture
def pager(standing_pager):
    standing_pager.failures, standing_pager.messages = 0, []
    return standing_pager


@pytest.fixture
def model():
    with MessagesAPI(HANG) as api:
        yield api


@pytest.fixture(scope="package")
def pattern(tmp_path_factory, embedder, postgres, standing_pager):
    """A home that each test copies, because setting one up is slow."""
    clara = Installation(tmp_path_factory.mktemp("pattern"), DATABASE_URL=postgres.new_database())
    return clara, move_in(clara, standing_pager)


@pytest.fixture
def database(postgres, pattern):
    return Database(postgres.new_database(copy_of=pattern[0].environment["DATABASE_URL"]))


@pytest.fixture
def start(tmp_path, pattern, database, redis, pager):
    """Starts servers that share a database, Redis and a data folder, as on several machines."""
    shared = {"DATABASE_URL": database.url, "REDIS_URL": redis.url()}
    shared["CLARA_DATA_DIR"] = pattern[0].environment["CLARA_DATA_DIR"]
    started = []

    def start_servers(count, *flags, **settings):
        new = [Installation(tmp_path / f"server-{len(started) + n}", **shared, **settings) for n in range(count)]
        started.extend(stack.enter_context(clara) for clara in new)
        with ThreadPoolExecutor() as together:
            list(together.map(lambda clara: clara.serve(*flags), new))
        return [Server(clara, pattern[1]) for clara in new]

    with ExitStack() as stack:
        yield start_servers
    assert not any("armchair" in clara.log for clara in started)


@pytest.fixture
def alone(tmp_path, embedder, pager):
    """One process on SQLite."""
    with Installation(tmp_path) as clara:
        tokens = move_in(clara, pager)
        clara.serve()
        yield Server(clara, tokens)
