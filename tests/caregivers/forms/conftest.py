import pytest

from tests.caregivers.forms.pages import signed_in
from tests.factories import ResidentFactory, StaffFactory


@pytest.fixture
def resident(home):
    return ResidentFactory()


@pytest.fixture
def ann(home):
    return signed_in(StaffFactory(role="manager", name="Ann Lee"))


@pytest.fixture
def ben(home):
    return signed_in(StaffFactory(role="manager", name="Ben Cole"))
