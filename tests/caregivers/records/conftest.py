from functools import partial

import pytest

from caregivers.models import Role
from tests.caregivers.records.importing import import_text
from tests.factories import ResidentFactory, StaffFactory


@pytest.fixture
def manager(home, client):
    user = StaffFactory(role=Role.MANAGER)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return user


@pytest.fixture
def resident(home):
    return ResidentFactory()


@pytest.fixture
def run(home, tmp_path):
    """Imports a roster with the command, and returns its JSON."""
    return partial(import_text, tmp_path / "roster.csv")
