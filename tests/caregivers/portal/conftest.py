import pytest

from tests.caregivers.portal.pages import signed_in
from tests.factories import StaffFactory


@pytest.fixture
def ann(home):
    return signed_in(StaffFactory(role="manager", name="Ann Lee"))


@pytest.fixture
def ben(home):
    return signed_in(StaffFactory(role="manager", name="Ben Cole"))
