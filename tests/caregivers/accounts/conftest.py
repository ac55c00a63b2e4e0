import pytest

from tests.caregivers.accounts.steps import browser_of
from tests.factories import StaffFactory, UnitFactory


@pytest.fixture
def carer(home):
    return StaffFactory(username="sam", email="sam@example.org", units=[UnitFactory()])


@pytest.fixture
def manager(home):
    return StaffFactory(username="mo", name="Mo Adeyemi", role="manager")


@pytest.fixture
def office(manager):
    return browser_of(manager)
