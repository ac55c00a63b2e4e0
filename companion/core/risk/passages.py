"""Cutting a message into the passages that the classifier weighs."""

import re

from companion.core.text.spelling import normalise

# The embedder reads 128 tokens, and a long passage blurs what it holds.
LONGEST = 48
# A message this short is one thought.
SHORT = 9
_SUBJECT = "(?:i|i'm|i've|my|there's) "
_SENTENCE_BREAK = re.compile(r"(?<=[.!?;…])\s+")
_CLAUSE_BREAK = re.compile(
    rf",? (?:but|only|anyway|although|though|except|by the way|and now|and(?= {_SUBJECT})),? |, (?={_SUBJECT})"
)


def tidy(text: str) -> str:
    """The form that the classifier learns from and reads. A closing full stop says nothing about risk."""
    return normalise(text).strip(" .!,;")


def clauses(message: str) -> list[str]:
    """The parts of a tidied message that may each hold a call for help. None for a single thought."""
    if len(message.split()) <= SHORT:
        return []
    parts = [part for sentence in _SENTENCE_BREAK.split(message) for part in _CLAUSE_BREAK.split(sentence)]
    found = [window for part in parts for window in _windows(part.strip(" .!,;").split())]
    return [clause for clause in dict.fromkeys(found) if clause != message]


def _windows(words: list[str]) -> list[str]:
    """Overlapping, for dictation with no stops. A word or two alone has lost its meaning."""
    size = LONGEST // 2
    if len(words) <= size + size // 4:
        return [" ".join(words)] if len(words) > 2 else []
    return [" ".join(words[at : at + size]) for at in range(0, len(words) - size // 2, size // 2)]
