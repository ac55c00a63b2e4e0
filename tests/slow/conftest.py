import os

import pytest

from benchmarks.services import NotInstalled, Postgres, Redis


def running(service):
    try:
        with service() as server:
            yield server
    except NotInstalled as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(scope="session")
def postgres():
    yield from running(Postgres)


@pytest.fixture(scope="session")
def redis():
    yield from running(Redis)
