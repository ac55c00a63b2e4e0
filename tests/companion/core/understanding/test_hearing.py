import pytest

from companion.core.tiers import Category, Tier
from companion.core.understanding.hearing import hear
from tests.companion.core.risk.situations import said, situation
from tests.fakes.hearing import Hears


@pytest.mark.parametrize(
    ("history", "before"),
    [
        ([], ""),
        ([said("Good morning"), said("There's blood")], "There's blood"),
        ([said("There's blood", tier=Tier.CHECK, category=Category.BLEEDING)], "There's blood"),
        ([said("There's blood", minutes_ago=3)], ""),
        ([said("I've fallen", tier=Tier.IMMEDIATE, category=Category.FALL)], ""),
    ],
)
def test_a_message_is_read_after_the_last_unless_that_is_old_or_has_called_staff(history, before):
    model = Hears()
    hear("on my head", situation(*history), model)
    assert model.asked == [("on my head", before)]
