import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caregivers.assistant.library.core.passages import (
    Document,
    Section,
    from_blob,
    read_markdown,
    split_passages,
    to_blob,
)
from caregivers.assistant.library.core.statements import statements


def passages_of(text):
    return split_passages(Document("a.pdf", "A", "", (Section("Heading", 3, text),)))


def pieces_of(text):
    return [[text[piece.start : piece.end] for piece in statement.pieces] for statement in statements(text)]


@pytest.mark.parametrize(
    "opening", ["# Falls\n\nDate: May 2026\n\n---\n", "---\ntitle: 'Falls'\ndate: May 2026\n---\n"]
)
def test_front_matter_gives_the_title_and_date(opening):
    document = read_markdown("a.md", f"{opening}Stay calm.\n## After\nCall the nurse.")
    assert (document.title, document.date) == ("Falls", "May 2026")
    assert document.sections == (Section("", None, "Stay calm."), Section("After", None, "Call the nurse."))


def test_prose_before_a_rule_is_not_front_matter():
    document = read_markdown("night-checks.md", "Check each room.\n\n---\n\nSign the sheet.")
    assert document.title == "night checks"
    assert document.sections[0].text.startswith("Check each room.")


@pytest.mark.parametrize(
    "text", ["Signs:\n\n- Thirst\n- Dry skin\n\nTell a nurse.", "Signs:  - Thirst  - Dry skin    Tell a nurse."]
)
def test_a_list_stays_with_its_introduction(text):
    assert pieces_of(text) == [["Signs:", "Thirst", "Dry skin"], ["Tell a nurse."]]


def test_dashes_and_wrapped_lines_do_not_end_a_sentence():
    text = "Some people - like the very old - need\nmore water."
    assert pieces_of(text) == [[text]]


def test_text_with_no_full_stops_is_cut_and_keeps_its_page():
    passages = passages_of("word " * 1000)
    assert sum(len(passage.text.split()) for passage in passages) == 1000
    assert all(len(passage.text.split()) <= 200 and passage.page == 3 for passage in passages)
    assert len({passage.key for passage in passages}) == len(passages)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Café", "tea " * 30, ". ", "\n", "\r\n\r\n", "- ", " - ", "1. ", "    ", "|", "🙂"])))
def test_passages_are_verbatim_and_lose_no_word(parts):
    text = "".join(parts)
    passages = passages_of(text)
    assert all(passage.text in text for passage in passages)
    assert sum(passage.text.count("tea") for passage in passages) == text.count("tea")


def test_a_vector_survives_storage():
    assert from_blob(to_blob(np.array([0.5, -1], dtype=np.float32))).tolist() == [0.5, -1]
    assert from_blob(b"") is None
