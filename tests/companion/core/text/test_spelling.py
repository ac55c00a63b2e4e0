import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.core.text.lexicon import lexicon
from companion.core.text.spelling import is_readable, normalise


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Wher am I", "where am i"),
        ("a stroy", "a story"),
        ("Im scard", "i'm scared"),
        ("I dont recognize my neighbor", "i don't recognise my neighbour"),
        ("ive fallne on the flor", "i've fallen on the floor"),
        ("heeeelp", "help"),
        ("cantbreathe", "can't breathe"),
        ("ambulence", "ambulance"),
        ("Mavis can’t find Room 12!", "mavis can't find room 12!"),
    ],
)
def test_slips_are_repaired(typed, meant):
    assert normalise(typed) == meant


def test_no_real_word_becomes_another():
    known = lexicon()
    assert [word for word in known.words - known.meant.keys() if normalise(word) != word] == []


@pytest.mark.parametrize("text", ["hello", "ok", "84", "chest pian", "I saw Doris today 😀"])
def test_english_is_readable(text):
    assert is_readable(text)


@pytest.mark.parametrize("text", ["", " ?! ", "😀😀", "sdkjfh skdjf", "jjjjjj", "gdzie jest moja córka", "你好"])
def test_the_rest_is_not(text):
    assert not is_readable(text)


@given(st.text())
def test_any_text_can_be_read(text):
    assert is_readable(text) in (True, False)
    assert "\n" not in normalise(text)
