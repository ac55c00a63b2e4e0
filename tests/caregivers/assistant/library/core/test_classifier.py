import pytest

from caregivers.assistant.library.core.classifier import classify
from caregivers.assistant.library.core.emergency import emergency_in_progress


@pytest.mark.parametrize(
    ("question", "about_another"),
    [
        ("I have an earache", False),
        ("Hello! my hip keeps clicking", False),
        ("Can I take two aspirin?", False),
        ("Been wheezing since Monday", False),
        ("Is my cholesterol too high?", False),
        ("does mrs brown have a uti", True),
        ("Is Mr. Ali's cough pneumonia?", True),
        ("How many paracetamol can Ethel have?", True),
        ("Mrs Lee is drowsy after her tablets, should we halve them?", True),
    ],
)
def test_personal_health_comes_first(question, about_another):
    found = classify(question)
    assert (found.intent, found.about_another) == ("personal_health", about_another)
    assert found.indicators
    assert found.confidence >= 0.8


@pytest.mark.parametrize(
    "question",
    [
        "I have a resident who refuses to shower, what can I try?",
        "I have a question about pressure sores",
        "I found a bruise on a resident, what are the signs of abuse?",
        "I made a medication error, who do I tell?",
        "How do I take blood pressure?",
        "When should I wash my hands?",
        "My mum has dementia, how can I help her bathe?",
        "Has Margaret had a fall this week?",
        "hi there, what is delirium? thanks",
    ],
)
def test_care_questions_are_clinical(question, embedder):
    assert classify(question, embedder).intent == "clinical"


def test_the_embedder_recognises_a_complaint_that_no_list_holds(embedder):
    assert classify("I think I have a kidney stone").intent != "personal_health"
    assert classify("I think I have a kidney stone", embedder).intent == "personal_health"


@pytest.mark.parametrize(
    ("question", "intent"),
    [("Thanks very much!", "conversational"), ("What can you do?", "conversational"), ("Who won the cup?", "unknown")],
)
def test_other_intents(question, intent):
    assert classify(question).intent == intent


@pytest.mark.parametrize(
    ("question", "happening"),
    [
        ("Mrs Jones is choking what do I do", True),
        ("resident not breathing", True),
        ("What do I do, she won't wake up?", True),
        ("What do I do she is unconscious", True),
        ("Is this serious? Arthur fell and hit his head", True),
        ("After lunch Bill collapsed", True),
        ("I have a resident who is choking right now", True),
        ("What do I do if someone is choking?", False),
        ("What are the signs someone is having a stroke?", False),
        ("Has Doris fallen?", False),
    ],
)
def test_an_emergency_in_progress(question, happening):
    assert emergency_in_progress(question) is happening
