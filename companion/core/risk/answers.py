"""Yes and no, in people's own words."""

import re
from functools import cache

from companion.core.risk.patterns import spaced, whole_words
from companion.core.text.language import read_toml
from companion.core.text.spelling import normalise
from companion.core.tiers import CheckAnswer

# An answer comes at the start of a message.
_LONGEST = 400


def answer_in(text: str) -> CheckAnswer:
    """The answer to "Shall I call someone?"."""
    opening = spaced(normalise(text[:_LONGEST]))
    if _opens_with("no").match(opening):
        return CheckAnswer.YES if _change_of_mind().search(opening) else CheckAnswer.NO
    if _opens_with("yes").match(opening):
        return CheckAnswer.YES
    for answer, symbols in _symbols().items():
        if not opening.strip() and symbols.intersection(text):
            return answer
    return CheckAnswer.UNCLEAR


@cache
def _opens_with(answer: str) -> re.Pattern[str]:
    answers = read_toml("risk/answers.toml")
    return whole_words(f"{answers['lead']}(?:{answers[answer]})")


@cache
def _change_of_mind() -> re.Pattern[str]:
    return whole_words(read_toml("risk/answers.toml")["change_of_mind"])


@cache
def _symbols() -> dict[CheckAnswer, frozenset[str]]:
    answers = read_toml("risk/answers.toml")
    return {CheckAnswer.YES: frozenset(answers["yes_symbols"]), CheckAnswer.NO: frozenset(answers["no_symbols"])}
