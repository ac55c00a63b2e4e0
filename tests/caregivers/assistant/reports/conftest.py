from datetime import timedelta
from types import SimpleNamespace

import pytest

from tests.caregivers.assistant.reports.factories import ago, closed_alert, exchange
from tests.factories import ResidentFactory, StaffFactory, UnitFactory


@pytest.fixture
def garden(home):
    """Margaret has ten days of records. Arthur is silent."""
    unit = UnitFactory(name="Garden")
    margaret = ResidentFactory(unit=unit, record_id="m-1")
    arthur = ResidentFactory(unit=unit, first_name="Arthur", last_name="Penrose", room="7")
    nurse, carer = StaffFactory(role="nurse", name="Priya Nair"), StaffFactory(units=[unit])
    midnight = home.local_time().replace(hour=0, minute=0, second=0, microsecond=0)

    def at(days_ago, hour):
        return midnight + timedelta(days=-days_ago, hours=hour)

    for day in range(2, 9):
        exchange(margaret, "I feel so worried", at(day, 16), "worry", distress=0.7)
        exchange(margaret, "I grew roses", at(day, 10))
    for day, hour in ((4, 23), (3, 2), (6, 3)):
        exchange(margaret, "I can't sleep", at(day, hour), "sleep")
    margaret.comfort_topics.create(topic="roses")
    fall = closed_alert(margaret, carer, "fall", "I have fallen", at(9, 14), note="No injury found.")
    closed_alert(margaret, carer, "pain", "My hip hurts", at(2, 12), wait=800)
    margaret.notes.create(text="Ate all of her lunch.", for_family=True, author=nurse, written_at=ago(days=5))
    return SimpleNamespace(unit=unit, margaret=margaret, arthur=arthur, nurse=nurse, carer=carer, fall=fall, at=at)
