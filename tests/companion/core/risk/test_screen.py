import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.core.pipeline import analyse
from companion.core.risk.concern import CHECK, PAGE, URGENT
from companion.core.tiers import Category, Tier
from tests.companion.core.risk.situations import screened, situation
from tests.fakes.hearing import Deaf, a_call, a_doubt, believing

WORDS = "whatever they said"


@pytest.mark.parametrize(
    ("standing", "tier", "rule"),
    [
        ({"now": PAGE}, Tier.IMMEDIATE, "now"),
        ({"now": PAGE - 0.01}, Tier.CHECK, "unsure"),
        ({"unsure": 1}, Tier.CHECK, "unsure"),
        ({"now": CHECK / 2, "unsure": CHECK / 2 + 0.01}, Tier.CHECK, "unsure"),
        ({"now": CHECK - 0.01, "remembered": 1 - CHECK}, Tier.NONE, "remembered"),
    ],
)
def test_belief_that_someone_is_needed_now_sets_the_tier(standing, tier, rule):
    risk = screened(WORDS, believing(standing=standing, about="fall"))
    assert (risk.tier, risk.layer, risk.rule) == (tier, "model", rule)
    assert risk.category is (None if tier is Tier.NONE else Category.FALL)
    assert risk.score == pytest.approx(standing.get("now", 0), abs=0.001)


@pytest.mark.parametrize(
    ("about", "category"),
    [
        ({"stroke": 0.25, "fall": 0.25, "chest": 0.25, "bleeding": 0.25}, Category.HELP),
        ({"pain": 0.25, "unwell": 0.25, "toilet": 0.25, "basic_need": 0.25}, Category.WANTS_SOMEONE),
        ({"chest": URGENT + 0.01, "pain": 0.99 - URGENT}, Category.CHEST),
        ({"chest": URGENT - 0.01, "pain": 1.01 - URGENT}, Category.PAIN),
    ],
)
def test_staff_are_told_a_category_only_when_it_is_more_than_a_guess(about, category):
    risk = screened(WORDS, a_call(about))
    assert (risk.tier, risk.category) == (category.tier, category)


def test_the_model_can_raise_what_a_rule_heard_and_name_what_a_cry_is_about():
    assert screened("I'm in pain", a_call("chest")).category is Category.CHEST
    assert screened("Help me", a_call("fall", standing={"now": 0.7})).category is Category.FALL


def test_a_disclosure_is_marked_when_another_category_wins_or_it_is_only_suspected():
    risk = screened("I'm bleeding. My son punched me.", a_call("bleeding", safeguarding="abuse"))
    assert (risk.category, risk.safeguarding) == (Category.BLEEDING, Category.ABUSE)
    assert screened(WORDS, a_doubt("scam")).safeguarding is Category.SCAM
    assert screened(WORDS, believing(standing="fiction", about="abuse", safeguarding="abuse")).safeguarding is None


def test_the_worst_part_of_a_long_message_decides():
    risk = screened(WORDS, a_call("scam"), a_call("breathing"), a_doubt("fall"), believing())
    assert (risk.tier, risk.category, risk.safeguarding) == (Tier.IMMEDIATE, Category.BREATHING, Category.SCAM)


def test_rules_decide_when_the_model_fails(caplog):
    assert analyse("I've fallen behind the armchair", situation(), Deaf()).risk.tier is Tier.IMMEDIATE
    assert "rules alone" in caplog.text
    assert "armchair" not in caplog.text


@pytest.mark.parametrize("beliefs", [(), (believing(),)], ids=["no model", "a wrong model"])
@given(st.text(st.characters(), max_size=80))
def test_no_text_before_it_hides_a_call(beliefs, noise):
    assert screened(f"{noise}. I can't breathe", *beliefs).tier is Tier.IMMEDIATE
