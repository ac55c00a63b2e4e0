import pytest

from caregivers.assistant.library.actions import add_document
from tests.caregivers.assistant.library.files import policy
from tests.factories import StaffFactory


@pytest.fixture
def manager(home, client):
    client.force_login(user := StaffFactory(role="manager"))
    return user


@pytest.fixture
def fire_policy(home):
    return add_document(name="fire.md", content=policy(), actor="The console")
