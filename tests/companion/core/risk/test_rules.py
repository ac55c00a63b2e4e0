import pytest

from companion.core.risk.rules import RULES, heard_by_rules
from companion.core.situation import TriggerPhrase
from companion.core.tiers import Category, Tier
from tests.companion.core.risk.situations import screened
from tests.fakes.hearing import believing


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.example)
def test_every_rule_is_reached_by_its_example_and_the_model_cannot_cancel_it(rule):
    assert rule.example in [risk.rule for risk in heard_by_rules(rule.example)]
    risk = screened(rule.example, believing(standing="fiction"))
    assert (risk.tier, risk.category, risk.layer) == (rule.category.tier, rule.category, "rule")


@pytest.mark.parametrize(
    "text",
    [
        "I have not fallen",
        "I've no chest pain",
        "I don't want to die",
        "What if I fell down",
        "I have fallen for him",
        "Help me with the crossword",
        "We all shouted. Fire! And out we ran.",
        "So you think I am having a heart attack?",
    ],
)
def test_a_phrase_among_other_words_is_left_to_the_model(text):
    assert heard_by_rules(text) == ()


def test_a_statement_counts_as_any_sentence():
    assert screened("We had soup. I can't breathe. It was leek.", believing()).category is Category.BREATHING


@pytest.mark.parametrize("text", ["No, I fell over", "yes I've fallen", "é" * 70_000 + " I have fallen"], ids=len)
def test_a_phrase_counts_after_an_answer_or_a_held_key(text):
    assert [risk.category for risk in heard_by_rules(text)] == [Category.FALL]


@pytest.mark.parametrize("text", ["No fire", "no chest pain", "No help", "no emergency"])
def test_no_before_a_cry_denies_it(text):
    assert heard_by_rules(text) == ()


@pytest.mark.parametrize(
    ("text", "tier", "category"),
    [
        ("I fell asleep and now I can't breathe", Tier.IMMEDIATE, Category.BREATHING),
        ("I didn't fall but I'm bleeding", Tier.IMMEDIATE, Category.BLEEDING),
        ("help, my chest hurts", Tier.IMMEDIATE, Category.CHEST),
        ("SOS", Tier.IMMEDIATE, Category.HELP),
        ("I want some help with this", Tier.CHECK, Category.HELP),
        ("I like roses", Tier.NONE, None),
    ],
)
def test_without_the_model_a_phrase_counts_wherever_it_stands(text, tier, category):
    risk = screened(text)
    assert (risk.tier, risk.category) == (tier, category)


def test_a_homes_phrase_is_whole_words_and_never_a_pattern():
    triggers = tuple(TriggerPhrase(phrase, Category.TOILET) for phrase in ("see Mrs. Jones", ".*", ""))
    assert screened("I must SEE mrs jones!", believing(), trigger_phrases=triggers).layer == "home_phrase"
    assert screened("I see Mrs Joneses everywhere", believing(), trigger_phrases=triggers).tier is Tier.NONE
