"""An answer in the library's own words."""

from collections.abc import Sequence

from caregivers.assistant.library.core.answers import LONGEST_ANSWER, Citation, Claim
from caregivers.assistant.library.core.evidence import Evidence
from caregivers.assistant.library.core.passages import Passage
from caregivers.assistant.library.core.quotable import is_instruction, leans_back, quotable
from caregivers.assistant.library.core.retrieval import Index
from caregivers.assistant.library.core.terms import plain_words

# How much weaker than the best passage another may be and still be quoted.
_MARGIN = 2.5
_SHORT = 60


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
    blocks: dict[int, list[Claim]] = {}
    for place in dict.fromkeys(places):
        said = [claim for block in blocks.values() for claim in block]
        before = index.neighbour(place, -1)
        # What follows an instruction may be more of it.
        if said and before and is_instruction(before.text):
            continue
        block = _block(index.passages[place], before, said, room)
        if not said:
            blocks[place] = [claim for count, claim in enumerate(block, 1) if _length(block[:count]) <= room]
        elif _length(said + block) <= room:
            blocks[place] = block
    order = sorted(blocks, key=lambda place: (abs(place - best.place) > 1, place))
    return tuple(dict.fromkeys(claim for place in order for claim in blocks[place]))


def _block(passage: Passage, before: Passage | None, said: list[Claim], room: int) -> list[Claim]:
    """What the passage adds to what has been said."""
    own = _statements(passage)
    if before and own and leans_back(own[0][0].text):
        introduced = _statements(before)[-1:] + own
        own = introduced if sum(map(_length, introduced)) <= room else own
    block: list[Claim] = []
    for statement in own:
        if not _repeats(statement, said + block):
            block += statement
    return block


def _statements(passage: Passage) -> list[list[Claim]]:
    found = []
    for statement in quotable(passage.text):
        cited = [(Citation(passage, piece.start, piece.end), piece.is_item) for piece in statement.pieces]
        found.append([Claim(" ".join(one.quote.split()), (one,), is_item) for one, is_item in cited])
    return found


def _length(claims: Sequence[Claim]) -> int:
    return sum(len(claim.text.split()) + claim.is_item for claim in claims)


def _repeats(statement: Sequence[Claim], claims: Sequence[Claim]) -> bool:
    """Word for word: a sentence that differs only by a number or a "not" is no repeat."""
    said = _words(claims)
    items = [claim for claim in statement if claim.is_item]
    # The same list, under an opening line that adds no word.
    relisted = len(items) > 1 and _words(items) in said and set(_words(statement).split()) <= set(said.split())
    return relisted or _words(statement) in said


def _words(claims: Sequence[Claim]) -> str:
    return f" {' '.join(plain_words(' '.join(claim.text for claim in claims)))} "
