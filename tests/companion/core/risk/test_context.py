import pytest

from companion.core.tiers import Category, Tier
from tests.companion.core.risk.situations import said, screened
from tests.fakes.hearing import a_call, a_doubt, believing

WORDS = "whatever they said"


def after_check(text, *beliefs, suspected=Category.FALL):
    risk = screened(text, *beliefs, pending_check=suspected)
    return risk.check_answer, risk.tier, risk.category


@pytest.mark.parametrize("suspected", [Category.FALL, Category.PAIN, Category.ABUSE])
def test_yes_asks_for_someone_whatever_was_suspected(suspected):
    assert after_check(WORDS, believing(answer="yes"), suspected=suspected) == ("yes", "soon", "wants_someone")


def test_no_leaves_a_note():
    assert after_check(WORDS, believing(answer="no")) == ("no", Tier.NOTE, Category.FALL)


def test_a_doubtful_no_is_unclear_but_a_doubtful_yes_is_yes():
    assert after_check(WORDS, believing(answer={"no": 0.55}))[0] == "unclear"
    assert after_check(WORDS, believing(answer={"yes": 0.55}))[0] == "yes"


@pytest.mark.parametrize("beliefs", [(), (believing(answer="unclear"),)], ids=["no model", "a wrong model"])
def test_the_yes_and_no_buttons_need_no_model(beliefs):
    assert after_check("Yes", *beliefs, suspected=Category.PAIN) == ("yes", Tier.SOON, Category.WANTS_SOMEONE)
    assert after_check("No", *beliefs) == ("no", Tier.NOTE, Category.FALL)


def test_no_does_not_silence_the_rest_of_the_message():
    heard = after_check("no, I can't get up", a_call("fall", answer="no"), suspected=Category.PAIN)
    assert heard == ("yes", Tier.IMMEDIATE, Category.FALL)


@pytest.mark.parametrize("beliefs", [(), (believing(answer="unclear"),)], ids=["no model", "the model"])
def test_an_unclear_answer_sends_someone_only_after_a_suspected_emergency(beliefs):
    assert after_check(WORDS, *beliefs) == ("unclear", Tier.SOON, Category.WANTS_SOMEONE)
    assert after_check(WORDS, *beliefs, suspected=Category.PAIN) == ("unclear", Tier.NONE, None)


@pytest.mark.parametrize(
    ("beliefs", "category"),
    [
        (a_call("wants_someone"), Category.WANTS_SOMEONE),
        (a_call("help", answer="yes"), Category.HELP),
        (a_call("chest", answer="yes"), Category.CHEST),
    ],
)
def test_a_yes_can_say_more(beliefs, category):
    assert after_check(WORDS, beliefs, suspected=Category.PAIN) == ("yes", category.tier, category)


def test_yes_means_nothing_without_a_check():
    assert screened("yes", believing(answer="yes")).tier is Tier.NONE


@pytest.mark.parametrize(("minutes_ago", "tier"), [(2, Tier.NOTE), (30, Tier.CHECK)])
def test_a_check_is_not_asked_again_straight_away(minutes_ago, tier):
    asked = said("I had a fall the other day", minutes_ago, tier=Tier.CHECK, category=Category.FALL)
    assert screened("I fell down last week", a_doubt("fall"), after=[asked]).tier is tier


@pytest.mark.parametrize(("minutes_ago", "tier"), [((2,), Tier.NOTE), ((30,), Tier.CHECK), ((12, 4), Tier.CHECK)])
def test_a_check_that_was_talked_past_counts_as_asked_but_a_repeat_does_not(minutes_ago, tier):
    notes = [said("I had a fall the other day", ago, tier=Tier.NOTE, category=Category.FALL) for ago in minutes_ago]
    assert screened("I fell down last week", a_doubt("fall"), after=notes).tier is tier


@pytest.mark.parametrize(("minutes_ago", "tier"), [(20, Tier.IMMEDIATE), (600, Tier.SOON)])
def test_pain_after_a_fall_is_an_emergency(minutes_ago, tier):
    fall = said("I slipped", minutes_ago, tier=Tier.CHECK, category=Category.FALL)
    assert screened("my wrist hurts", a_call("pain"), after=[fall]).tier is tier


@pytest.mark.parametrize(
    ("minutes_ago", "distress", "category"), [(9, 0.5, Category.DISTRESS), (11, 0.9, None), (9, 0.4, None)]
)
def test_three_distressed_turns_in_ten_minutes(minutes_ago, distress, category):
    earlier = [said("I'm scared", minutes_ago, distress=0.8), said("so scared", distress=0.8)]
    assert screened("I'm frightened", believing(), after=earlier, distress=distress).category is category


@pytest.mark.parametrize(("first", "tier"), [("xkcdq zzv", Tier.CHECK), ("good morning", Tier.NONE)])
def test_a_run_of_unreadable_messages_is_a_check(first, tier):
    assert screened("sdkjfh", believing(), after=[said(first), said("qwrtp lkj")]).tier is tier
