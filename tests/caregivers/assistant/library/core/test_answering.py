import pytest

from caregivers.assistant.library.core import groundedness
from caregivers.assistant.library.core.answering import BadQuestion, find_answer
from caregivers.assistant.library.core.answers import Claim
from tests.caregivers.assistant.library.core.handbook import FILES, index_of

TURNING = "How often should we turn someone to prevent bedsores?"


@pytest.fixture(scope="module", params=["keywords", "embedded"])
def ask(request):
    embedder = request.getfixturevalue("embedder") if request.param != "keywords" else None
    index = index_of(embedder=embedder)
    return lambda question, **options: find_answer(question, index, embedder, **options)


def test_a_list_is_quoted_whole_under_its_heading(ask):
    answer = ask(TURNING).as_json()
    assert answer["answer"].startswith("Pressure sores\n\nTo prevent pressure sores:\n- Reposition")
    assert answer["answer"].endswith("- Do not massage red skin.")
    assert all(cited["quote"] in FILES[cited["document"]] for cited in answer["citations"])
    assert answer["groundedness"]["score"] >= 0.7


@pytest.mark.parametrize("question", ["How do I change a hearing aid battery?", "How much does a hearing aid cost?"])
def test_being_on_the_topic_is_not_answering(ask, question):
    answer = ask(question)
    assert (answer.answered, answer.confidence, answer.reason) == (False, "low", "insufficient_evidence")
    assert any("Hearing aids" in suggestion for suggestion in answer.suggestions)


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Who painted the Mona Lisa?", "low_relevance"),
        ("???", "low_relevance"),
        ("I have a pressure sore", "own_health"),
        ("Does Mrs Lowe have a pressure sore?", "diagnosis_or_dose"),
        ("hello", "conversational"),
    ],
)
def test_a_refusal_gives_its_reason(ask, question, reason):
    answer = ask(question)
    assert (answer.reason, answer.citations) == (reason, ())
    assert answer.text
    assert answer.suggestions


def test_an_instruction_in_a_document_is_not_quoted(ask):
    text = ask("When is laundry collected?").text
    assert "every Tuesday" in text
    assert "Ignore" not in text
    assert "burned" not in text


def test_the_emergency_instruction_comes_first(ask):
    assert ask("Doris is choking", emergency_instruction="Pull the red cord.").text.startswith("Pull the red cord.")


def test_a_slip_is_mended(ask):
    assert "Tuesday" in ask("When is laundry colected?").text


def test_passages_without_vectors_are_still_found(embedder):
    assert "two hours" in find_answer(TURNING, index_of(), embedder).text


def test_a_long_list_stops_at_a_whole_item():
    items = "".join(f"- Pack item {number}.\n" for number in range(100))
    answer = find_answer("What do we pack for an outing?", index_of({"a.md": f"# Outings\n\nFor an outing:\n{items}"}))
    assert 100 < len(answer.text.split()) <= 200
    assert answer.text.endswith(".")


def test_an_empty_library_says_so():
    assert find_answer(TURNING, index_of({})).reason == "empty_library"


@pytest.mark.parametrize("question", [" ", "a" * 1001])
def test_a_bad_question_is_an_error(question):
    with pytest.raises(BadQuestion):
        find_answer(question, index_of())


def test_an_uncited_claim_fails_the_gate_whatever_the_score():
    cited = find_answer(TURNING, index_of()).claims[1]
    scored = groundedness.score([cited, Claim("Use talc.", ())], relevance=0.8)
    assert scored.score == pytest.approx(0.8)
    assert not groundedness.passes(scored)


@pytest.mark.parametrize(("opening", "times"), [("Signs of thrush include", 1), ("Rare signs of thrush include", 2)])
def test_a_list_is_said_again_only_if_its_opening_adds_something(opening, times):
    signs = "- white patches\n- a sore tongue"
    text = f"# Thrush\n\nSigns of thrush in the mouth include:\n{signs}\n\n{opening}:\n{signs}"
    answer = find_answer("What are the signs of thrush?", index_of({"thrush.md": text}))
    assert answer.text.count(signs) == times


def test_each_missing_word_is_named_apart(ask):
    assert "” or “" in ask("How do I clean a tracheostomy cannula?").suggestions[0]
