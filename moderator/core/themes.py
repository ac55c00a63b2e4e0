"""The themes that Clara comes with, and what makes an edited one fit for use."""

from datetime import UTC, datetime
from functools import cache
from typing import Any

from companion.core.text.language import read_toml
from companion.core.text.plain import sentences
from moderator.core.checking import Checker
from moderator.core.state import Circle, Theme
from moderator.core.vocabulary import Depth, Strategy

_LISTS = ("concrete", "grounded", "reflective", "remarks")
_MAX_PROMPTS, _MAX_CHARACTERS, _MAX_WORDS = 50, 300, 20
_MAX_TAPS, _MAX_TAP_CHARACTERS = 4, 30
_ANY_TIME = datetime(2000, 1, 1, 12, tzinfo=UTC)


def _theme(key: str, row: dict[str, Any]) -> Theme:
    lists = (tuple(row.get(name, "").strip().splitlines()) for name in _LISTS)
    return Theme(key, row["title"], row["introduction"], *lists)


@cache
def starter_themes() -> tuple[Theme, ...]:
    return tuple(_theme(key, row) for key, row in read_toml("data/en/themes.toml", beside=__file__).items())


@cache
def any_theme() -> Theme:
    """Prompts for when a theme's own have run out."""
    return _theme("anything", read_toml("data/en/anything.toml", beside=__file__))


def split_prompt(prompt: str) -> tuple[str, tuple[str, ...]]:
    question, *taps = map(str.strip, prompt.split("|"))
    return question, tuple(filter(None, taps))


def theme_faults(theme: Theme) -> list[str]:
    """A sentence for each thing that its editor must put right."""
    checker = Checker(Circle(theme, (), _ANY_TIME))
    faults = [] if theme.title.strip() else ["The theme needs a title."]
    if fault := _fault(theme.introduction, checker, questions=0):
        faults.append(f"The introduction {fault}.")
    for depth in Depth:
        prompts = theme.prompts(depth)
        if not 1 <= len(prompts) <= _MAX_PROMPTS:
            faults.append(f"Give between 1 and {_MAX_PROMPTS} {depth} prompts.")
        for prompt in prompts[:_MAX_PROMPTS]:
            if fault := _prompt_fault(prompt, checker):
                faults.append(f"The prompt “{prompt[:60]}” {fault}.")
    if len(theme.remarks) > _MAX_PROMPTS:
        faults.append(f"Give at most {_MAX_PROMPTS} remarks.")
    for remark in theme.remarks[:_MAX_PROMPTS]:
        if fault := _fault(remark, checker, questions=1):
            faults.append(f"The remark “{remark[:60]}” {fault}.")
    return faults


def _prompt_fault(prompt: str, checker: Checker) -> str | None:
    question, taps = split_prompt(prompt)
    if len(taps) > _MAX_TAPS or any(len(tap) > _MAX_TAP_CHARACTERS for tap in taps):
        return f"may have {_MAX_TAPS} tap replies of {_MAX_TAP_CHARACTERS} characters each"
    if len(question.split()) > _MAX_WORDS or len(sentences(question[:_MAX_CHARACTERS])) > 1:
        return f"must be one sentence of at most {_MAX_WORDS} words"
    return _fault(question, checker, questions=1)


def _fault(text: str, checker: Checker, questions: int) -> str | None:
    if len(text) > _MAX_CHARACTERS:
        return f"is longer than {_MAX_CHARACTERS} characters"
    if text.count("?") != questions or (questions and not text.endswith("?")):
        return "must end with its only question" if questions else "must not ask a question"
    # Its editor vouches for the names in it, and for nothing else.
    names = " ".join(word for word in text.split()[1:] if word[0].isupper())
    return checker.fault(text, Strategy.INVITE, (names,))
