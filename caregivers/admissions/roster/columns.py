"""Which row holds the headings, and which column holds what."""

import re
from collections import Counter

from caregivers.admissions.roster.values import Field, Mapping, Row
from caregivers.admissions.roster.words import WORDS, key, tidy

HEADING_WITHIN = 50
_LONGEST_HEADING = 120
_ASIDE = re.compile(r"[(\[][^()\[\]]*[)\]]|\b(?:dd|mm|yyyy)[/.-][dmy/.-]+|\by/n\b", re.IGNORECASE)
# "Name (next of kin)" is somebody else's.
_SOMEONE_ELSE = re.compile(r"\b(?:kin|nok|contact|gp|doctor|relative|staff|worker|maiden|spouse|marital)\b", re.I)

_KNOWN = {
    key(heading): (Field(field), rank)
    for field, headings in WORDS["headings"].items()
    for rank, heading in reversed(list(enumerate(headings)))
}
_TELLING = {Field(field): re.compile(pattern) for field, pattern in WORDS["telling"].items()}
_LAST_RESORT = 1000
_OWNERS = [key(owner) + ending for owner in WORDS["owners"] for ending in ("", "s")]


def recognise(headings: list[str]) -> Mapping:
    found: dict[Field, tuple[int, int]] = {}
    for column, heading in enumerate(headings):
        if known := _meaning(heading):
            field, rank = known
            found[field] = min(found.get(field, (rank, column)), (rank, column))
    mapping = {field: column for field, (_, column) in found.items()}
    # Beside "Surname", a plain "Name" is the first name; beside "First name", it is the last.
    if Field.FULL_NAME in mapping and key(headings[mapping[Field.FULL_NAME]]) == "name":
        missing = [field for field in (Field.FIRST_NAME, Field.LAST_NAME) if field not in mapping]
        if len(missing) == 1:
            mapping[missing[0]] = mapping.pop(Field.FULL_NAME)
    if Field.FIRST_NAME in mapping and Field.LAST_NAME in mapping:
        mapping.pop(Field.FULL_NAME, None)
    return mapping


def lacking(mapping: Mapping) -> list[str]:
    """What a roster must have, and this one has not."""
    named = Field.FIRST_NAME in mapping or Field.FULL_NAME in mapping
    return [what for what, found in [("record id", Field.RECORD_ID in mapping), ("first name", named)] if not found]


def find_headings(rows: list[Row]) -> tuple[int, list[str]]:
    """The position in `rows` of the last row of headings, and the headings."""
    top = [row.cells for row in rows[:HEADING_WITHIN]]
    scores = [len(recognise(cells)) for cells in top]
    if max(scores) < 2:
        widths = [sum(map(bool, cells)) for cells in top]
        usual = Counter(width for width in widths if width > 1).most_common(1)
        position = next(index for index, width in enumerate(widths) if not usual or width >= usual[0][0])
        return position, [tidy(cell) for cell in top[position]]
    position = scores.index(max(scores))
    choices = [(position, top[position])]
    # Headings on two rows: "Name" over "First" and "Last", with "Room" merged down beside them.
    if position + 1 < len(top) and scores[position + 1]:
        choices.append((position + 1, _stacked(top[position], top[position + 1])))
    if position and sum(map(bool, top[position - 1])) > 1 and rows[position - 1].number + 1 == rows[position].number:
        choices.append((position, _stacked(top[position - 1], top[position])))
    position, headings = max(choices, key=lambda choice: len(recognise(choice[1])))
    return position, [tidy(cell) for cell in headings]


def _stacked(upper: list[str], lower: list[str]) -> list[str]:
    width = max(len(upper), len(lower))
    pairs = zip(upper + [""] * (width - len(upper)), lower + [""] * (width - len(lower)), strict=True)
    return [f"{above} {below}" if _meaning(f"{above} {below}") else below or above for above, below in pairs]


def _meaning(heading: str) -> tuple[Field, int] | None:
    if len(heading) > _LONGEST_HEADING or _SOMEONE_ELSE.search(heading):
        return None
    whole, bare = key(re.sub(r"(?<=\w) ?#", " no", heading)), key(_ASIDE.sub("", heading))
    for spelling in (whole, bare):
        for owner in ("", *_OWNERS):
            if spelling.startswith(owner) and (known := _KNOWN.get(spelling.removeprefix(owner))):
                return known
    return next(((field, _LAST_RESORT) for field, pattern in _TELLING.items() if pattern.search(bare)), None)
