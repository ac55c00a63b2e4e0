"""An answer in the library's own words."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from caregivers.assistant.core.answers import LONGEST_ANSWER, Citation, Claim
from caregivers.assistant.core.evidence import Evidence
from caregivers.assistant.core.language import read_toml
from caregivers.assistant.core.passages import Passage
from caregivers.assistant.core.quotable import is_instruction, quotable
from caregivers.assistant.core.retrieval import Index

# How much weaker than the best passage another may be and still be quoted.
_MARGIN = 1.5
_SHORT = 60
_REPEAT = 90
_LEANS_BACK = re.compile(read_toml("unquotable.toml")["leans_back"])


def extract(found: Sequence[Evidence], index: Index, room: int = LONGEST_ANSWER) -> tuple[Claim, ...]:
    """From under one heading of one document, so that no sentence is read as being about something else."""
    best = found[0]
    places = [
        other.place
        for other in found
        if other.strength >= best.strength - _MARGIN
        and (other.passage.document, other.passage.heading) == (best.passage.document, best.passage.heading)
    ]
    if len(best.passage.text.split()) < _SHORT and index.neighbour(best.place, 1):
        places.insert(1, best.place + 1)
    claims: list[Claim] = []
    for place in dict.fromkeys(places):
        before = index.neighbour(place, -1)
        # What follows an instruction may be more of it.
        if claims and before and is_instruction(before.text):
            continue
        own = _statements(index.passages[place])
        leans_back = before and own and _LEANS_BACK.match(own[0][0].text)
        introduction = [claim for one in _statements(before)[-1:] for claim in one] if before and leans_back else []
        whole = [claim for statement in own for claim in statement]
        if _length([*introduction, *whole]) <= room:
            own.insert(0, introduction)
        added = [claim for statement in own if not _repeats(statement, claims) for claim in statement]
        if not claims:
            claims = [claim for count, claim in enumerate(added, 1) if _length(added[:count]) <= room]
        elif _length([*claims, *added]) <= room:
            claims += added
    return tuple(claims)


def _statements(passage: Passage) -> list[list[Claim]]:
    found = []
    for statement in quotable(passage.text):
        cited = [(Citation(passage, piece.start, piece.end), piece.is_item) for piece in statement.pieces]
        found.append([Claim(" ".join(one.quote.split()), (one,), is_item) for one, is_item in cited])
    return found


def _length(claims: Sequence[Claim]) -> int:
    return sum(len(claim.text.split()) + claim.is_item for claim in claims)


def _repeats(statement: Sequence[Claim], claims: Sequence[Claim]) -> bool:
    said = " ".join(claim.text for claim in claims).lower()
    new = " ".join(claim.text for claim in statement).lower()
    return len(said) >= len(new) and fuzz.partial_ratio(new, said) >= _REPEAT
