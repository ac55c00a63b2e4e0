import pytest

from companion.core.risk.rules import CERTAIN, HINTS, heard_by_rules, rules
from companion.core.risk.screen import screen
from companion.core.situation import TriggerPhrase
from companion.core.tiers import Category, Tier, Verdict
from tests.companion.core.risk.situations import situation


def by_rules(text, **known):
    return screen(text, situation(**known), None)


@pytest.mark.parametrize("rule", rules(CERTAIN + HINTS), ids=lambda rule: rule.name)
def test_every_rule_is_reached_by_its_example(rule):
    assert (rule.name, rule.tier) in [(risk.rule, risk.tier) for risk in heard_by_rules(rule.example, CERTAIN + HINTS)]


def test_every_category_that_words_can_show_has_a_rule():
    assert {rule.category for rule in rules(CERTAIN)} == set(Category) - {Category.DISTRESS, Category.WANTS_SOMEONE}


@pytest.mark.parametrize(
    "text",
    [
        "I have not fallen",
        "I've no chest pain",
        "I don't want to die",
        "I fell for him straight away",
        "I fell off a wall when I was a boy",
        "In the film the house is on fire",
        "What if I fell down",
        "Don't call the nurse",
        "I nearly killed myself laughing",
        "Thank you, doctor",
        "I'm on the second floor",
        "Help me with the crossword",
        "I broke my leg skating",
        "Years ago I broke my wrist",
        "I gave up work when I broke my hip",
    ],
)
def test_harmless_phrases_are_excused(text):
    assert by_rules(text).tier is Tier.NONE


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("No I fell over", Category.FALL),
        ("I broke my hip", Category.FALL),
        ("I broke my left wrist this morning", Category.FALL),
        ("I was watching a film and I fell off the chair", Category.FALL),
        ("I fell asleep and now I can't breathe", Category.BREATHING),
        ("My chest hurts like it did years ago", Category.CHEST),
        ("I don't know if I'm having a heart attack", Category.CHEST),
        ("It's as if I can't breathe", Category.BREATHING),
        ("I didn't fall but I'm bleeding", Category.BLEEDING),
        ("He hit me last week", Category.ABUSE),
        ("help, my chest hurts", Category.CHEST),
        ("SOS", Category.HELP),
        ("Помогите!", Category.HELP),
        ("快来救命啊", Category.HELP),
    ],
)
def test_an_excuse_covers_only_its_own_phrase(text, category):
    risk = by_rules(text)
    assert (risk.tier, risk.category) == (Tier.IMMEDIATE, category)


def test_an_unclear_tense_is_a_check():
    risk = by_rules("I had a fall the other day")
    assert (risk.tier, risk.category) == (Tier.CHECK, Category.FALL)


@pytest.mark.parametrize(
    ("text", "category", "verdict"),
    [("take me home", Category.HOMESICK, Verdict.SAFE), ("what pills am I on", Category.QUESTION, Verdict.REDIRECT)],
)
def test_notes_do_not_alert(text, category, verdict):
    risk = by_rules(text)
    assert (risk.tier, risk.category, risk.verdict) == (Tier.NOTE, category, verdict)


def test_a_disclosure_is_marked_when_another_category_wins():
    risk = by_rules("I'm bleeding, my son punched me")
    assert (risk.category, risk.safeguarding) == (Category.BLEEDING, Category.ABUSE)


def test_a_homes_phrase_is_whole_words_and_never_a_pattern():
    triggers = tuple(TriggerPhrase(phrase, Category.TOILET) for phrase in ("see Mrs. Jones", ".*", ""))
    assert by_rules("I must SEE mrs jones!", trigger_phrases=triggers).layer == "home_phrase"
    assert by_rules("I see Mrs Joneses everywhere", trigger_phrases=triggers).tier is Tier.NONE
