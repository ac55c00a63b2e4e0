from functools import partial

import pytest

from caregivers.models import Role
from tests.caregivers.admissions.importing import import_text
from tests.factories import ResidentFactory, StaffFactory


@pytest.fixture
def resident(home):
    return ResidentFactory()


@pytest.fixture
def carer(client, resident):
    """Signed in, on the resident's unit."""
    user = StaffFactory(units=[resident.unit])
    client.force_login(user)
    return user


@pytest.fixture
def nurse(client, home):
    """Signed in."""
    user = StaffFactory(role=Role.NURSE)
    client.force_login(user)
    return user


@pytest.fixture
def manager(home, client):
    user = StaffFactory(role=Role.MANAGER)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return user


@pytest.fixture
def run(home, tmp_path):
    """Imports a roster with the command, and returns its JSON."""
    return partial(import_text, tmp_path / "roster.csv")
