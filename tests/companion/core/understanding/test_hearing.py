import pytest

from companion.core.pipeline import analyse
from companion.core.tiers import Category, Tier
from companion.core.understanding.hearing import hear
from tests.companion.core.risk.situations import said, situation
from tests.fakes.hearing import Hears, a_call, believing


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


@pytest.mark.parametrize(("alone", "tier"), [(0.9, Tier.CHECK), (0.6, Tier.NONE)])
def test_the_message_before_cannot_explain_away_a_plain_call(alone, tier):
    class Persuaded:
        def read(self, text, before=""):
            return (believing(standing="remembered") if before else a_call("fall", standing={"now": alone}),)

        def glance(self, text):
            return 1.0

    earlier = situation(said("I fell off a hay cart when I was a girl"))
    assert analyse("and now the carpet has got me", earlier, Persuaded()).risk.tier is tier
