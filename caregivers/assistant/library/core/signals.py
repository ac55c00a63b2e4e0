"""What a passage's words show about whether it answers a question."""

import re
from dataclasses import dataclass

from caregivers.assistant.library.core.questions import Question, Subject, spaced
from caregivers.assistant.library.core.retrieval import Index
from caregivers.assistant.library.core.statements import Statement
from caregivers.assistant.library.core.terms import keywords
from companion.core.text.plain import fold

_LIGHT = 0.2
_DEFINING = r"(?:\w+ ){0,4}(?:is (?:a|an|the|when|caus|defin)|are|mean|refer|provid|(?:occur|happen) when) "


@dataclass(frozen=True)
class PassageSignals:
    signals: dict[str, float]
    # The asker's words that the passage lacks, rarest first.
    missing: tuple[str, ...]
    # The sentence that holds most of the question. A list's item comes with the list's first line.
    nearest: str


def read_passage(question: Question, index: Index, place: int, statements: list[Statement]) -> PassageSignals:
    passage = index.passages[place]
    weight = {subject: index.rarity(subject) * (_LIGHT if subject.is_light else 1) for subject in question.subjects}
    above = spaced(f"{passage.title} {passage.heading}")

    def share(text: str) -> float:
        held = above + spaced(text)
        return sum(value for subject, value in weight.items() if subject.is_in(held)) / (sum(weight.values()) or 1)

    lines = [line for statement in statements for line in _lines(passage.text, statement)]
    said = " ".join(lines)
    whole = above + spaced(said)
    missing = sorted((one for one in weight if not one.is_light and not one.is_in(whole)), key=lambda one: -weight[one])
    ask = question.ask
    gives = max((share(line) for line in lines if ask and ask.evidence.search(fold(line))), default=0)
    wants_definition = bool(ask and ask.name == "definition")
    title = set(keywords(passage.title))
    asked = {term for subject in question.subjects for wording in subject.wordings for term in wording}
    nearest = max(lines, key=share)
    signals = {
        "cover": share(said),
        "sentence_cover": share(nearest),
        "heading_cover": share(""),
        "title_asked": len(title & asked) / (len(title) or 1),
        "document_gap": sum(weight[one] for one in missing if not index.mentions(one, passage.document)),
        "gives": gives if ask else 0.5,
        "withholds": bool(ask and ask.needed and not gives),
        "defines": wants_definition and any(_defines(question, line) for line in lines),
        "opening": wants_definition and (not place or index.passages[place - 1].document != passage.document),
        "is_list": not (ask and ask.needed) and any(statement.is_list for statement in statements),
        "asks_back": sum(line.endswith("?") for line in lines) / len(lines),
    }
    return PassageSignals(signals, tuple(subject.typed for subject in missing), nearest)


def _lines(text: str, statement: Statement) -> list[str]:
    first, *rest = (" ".join(text[piece.start : piece.end].split()) for piece in statement.pieces)
    return [first, *(item if statement.pieces[0].is_item else f"{first} {item}" for item in rest)]


def _pattern(subject: Subject) -> str:
    return "(?:" + "|".join(re.escape(" ".join(wording)) for wording in subject.wordings) + ")"


def _defines(question: Question, line: str) -> bool:
    named = [subject for subject in question.subjects if not subject.is_light]
    term = r" (?:\w+ )?".join(map(_pattern, named))
    return bool(named and re.search(rf" {term} {_DEFINING}| (?:call|known as|this is) (?:\w+ )?{term} ", spaced(line)))
