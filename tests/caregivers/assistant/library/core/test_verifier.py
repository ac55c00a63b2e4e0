import pytest

from caregivers.assistant.library.core.verifier import verify

BATH = "Offer a bath two or three times a week, and do not use bath oils."
ONSET = "Delirium starts suddenly. Dementia develops slowly and does not cause hallucinations."
DRINKS = "Offer 200 ml every 2 hours."


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("Offer a bath 2 or 3 times a week.", BATH),
        ("Bath oils should not be used.", BATH),
        ("Avoid bath oils.", BATH),
        ("Dementia develops slowly.", ONSET),
        ("Delirium begins suddenly, but dementia develops slowly.", ONSET),
    ],
)
def test_a_faithful_claim_stands(claim, quote):
    assert verify(claim, quote, quote).faults == ()


@pytest.mark.parametrize(
    ("claim", "quote", "fault"),
    [
        ("Offer a bath four times a week.", BATH, "number"),
        ("Offer a bath two or three times a day.", BATH, "number"),
        ("Offer 2 ml every 200 hours.", DRINKS, "number"),
        ("Offer 200 mg every 2 hours.", DRINKS, "number"),
        ("Use bath oils.", BATH, "negation"),
        ("Do not offer a bath, and use bath oils.", BATH, "negation"),
        ("Dementia causes hallucinations.", ONSET, "negation"),
        ("Delirium doesn’t start suddenly.", ONSET, "negation"),
        ("Call Dr Shah.", "Call Dr Lowe.", "name"),
        ("Use laxatives.", "Use laxatives only if the doctor agrees.", "condition"),
        ("Infections cause delirium.", "Infections may cause delirium.", "condition"),
        ("Dementia starts suddenly.", ONSET, "wording"),
        ("Give the tablet after food.", "Give the tablet before food.", "wording"),
        ("Offer 200 ml of whisky every 2 hours.", DRINKS, "wording"),
    ],
)
def test_a_changed_claim_is_stopped(claim, quote, fault):
    assert fault in verify(claim, quote, quote).faults


@pytest.mark.parametrize("quote", ["Offer a bath daily.", "", " "])
def test_the_quote_must_be_in_the_source(quote):
    assert verify(quote, quote, BATH).faults == ("quote",)


def test_a_quote_cannot_leave_out_its_negation():
    assert verify("use bath oils", "use bath oils", BATH).faults == ("negation",)
