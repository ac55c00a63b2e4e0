import pytest

from caregivers.models import Role
from tests.factories import ResidentFactory, StaffFactory


@pytest.fixture
def manager(home, client):
    user = StaffFactory(role=Role.MANAGER)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return user


@pytest.fixture
def resident(home):
    return ResidentFactory()
