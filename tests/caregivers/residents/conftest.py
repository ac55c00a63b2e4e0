import pytest

from caregivers.models import Role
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
    user = StaffFactory(role=Role.NURSE, name="Nia Bevan")
    client.force_login(user)
    return user
