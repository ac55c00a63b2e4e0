import pytest

from caregivers.models import Role
from tests.factories import ResidentFactory, StaffFactory


@pytest.fixture
def resident(home):
    return ResidentFactory()


@pytest.fixture
def nurse(client, home):
    """Signed in."""
    user = StaffFactory(role=Role.NURSE)
    client.force_login(user)
    return user
