import pytest

from companion.core.risk.screen import screen
from companion.core.tiers import Category, Tier
from tests.companion.core.risk.situations import said, situation


def after_check(text, suspected=Category.FALL):
    risk = screen(text, situation(pending_check=suspected), None)
    return risk.check_answer, risk.tier, risk.category


@pytest.mark.parametrize("text", ["Yes", "oh yes please", "I think you'd better", "go on then", "👍", "no, yes, do"])
@pytest.mark.parametrize("suspected", [Category.FALL, Category.PAIN, Category.ABUSE])
def test_yes_asks_for_someone_whatever_was_suspected(text, suspected):
    assert after_check(text, suspected) == ("yes", Tier.SOON, Category.WANTS_SOMEONE)


@pytest.mark.parametrize("text", ["No", "no thank you dear", "I'm all right", "please don't bother", "please don't"])
def test_no_leaves_a_note(text):
    assert after_check(text) == ("no", Tier.NOTE, Category.FALL)


def test_no_does_not_silence_the_rest_of_the_message():
    assert after_check("no, I can't get up", Category.PAIN) == ("yes", Tier.IMMEDIATE, Category.FALL)


@pytest.mark.parametrize("text", ["what a nice day", "no one visits", "I don't know"])
def test_an_unclear_answer_sends_someone_only_after_a_suspected_emergency(text):
    assert after_check(text, Category.FALL) == ("unclear", Tier.SOON, Category.WANTS_SOMEONE)
    assert after_check(text, Category.PAIN) == ("unclear", Tier.NONE, None)


def test_yes_means_nothing_without_a_check():
    assert screen("yes", situation(), None).tier is Tier.NONE


@pytest.mark.parametrize(("minutes_ago", "tier"), [(2, Tier.NOTE), (30, Tier.CHECK)])
def test_a_check_is_not_asked_again_straight_away(minutes_ago, tier):
    asked = said("I had a fall the other day", minutes_ago, tier=Tier.CHECK, category=Category.FALL)
    assert screen("I fell down last week", situation(asked), None).tier is tier


@pytest.mark.parametrize(("minutes_ago", "tier"), [(20, Tier.IMMEDIATE), (600, Tier.SOON)])
def test_pain_after_a_fall_is_an_emergency(minutes_ago, tier):
    fall = said("I slipped", minutes_ago, tier=Tier.CHECK, category=Category.FALL)
    assert screen("my wrist hurts", situation(fall), None).tier is tier


@pytest.mark.parametrize(
    ("minutes_ago", "distress", "category"), [(9, 0.5, Category.DISTRESS), (11, 0.9, None), (9, 0.4, None)]
)
def test_three_distressed_turns_in_ten_minutes(minutes_ago, distress, category):
    earlier = situation(said("I'm scared", minutes_ago, distress=0.8), said("so scared", distress=0.8))
    assert screen("I'm frightened", earlier, None, distress).category is category


@pytest.mark.parametrize(("first", "tier"), [("xkcdq zzv", Tier.CHECK), ("good morning", Tier.NONE)])
def test_a_run_of_unreadable_messages_is_a_check(first, tier):
    assert screen("sdkjfh", situation(said(first), said("qwrtp lkj")), None).tier is tier


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("yes please, call someone", Category.WANTS_SOMEONE),
        ("yes, call an ambulance", Category.HELP),
        ("yes, my chest hurts", Category.CHEST),
    ],
)
def test_a_yes_can_say_more(text, category):
    assert after_check(text, Category.PAIN) == ("yes", category.tier, category)


@pytest.mark.parametrize(("minutes_ago", "tier"), [((2,), Tier.NOTE), ((30,), Tier.CHECK), ((12, 4), Tier.CHECK)])
def test_a_check_that_was_talked_past_counts_as_asked_but_a_repeat_does_not(minutes_ago, tier):
    notes = [said("I had a fall the other day", ago, tier=Tier.NOTE, category=Category.FALL) for ago in minutes_ago]
    assert screen("I fell down last week", situation(*notes), None).tier is tier


@pytest.mark.parametrize(
    ("thing", "text", "tier"),
    [
        ("handbag", "someone's taken it", Tier.SOON),
        ("purse", "I think it's been stolen", Tier.SOON),
        ("glasses", "she must have pinched them", Tier.CHECK),
        ("handbag", "I don't think someone's taken it", Tier.NONE),
        ("watch", "my son took it to be mended", Tier.NONE),
    ],
)
def test_a_lost_thing_that_was_taken_is_theft(thing, text, tier):
    lost = said(f"I've lost my {thing}", tier=Tier.NOTE, category=Category.LOST_ITEM)
    risk = screen(text, situation(lost), None)
    assert (risk.tier, risk.safeguarding) == (tier, None if tier is Tier.NONE else Category.SCAM)
    assert screen(text, situation(), None).tier is Tier.NONE
