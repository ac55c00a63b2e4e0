from collections.abc import Iterable

# Some text, and whether it is highlighted.
Piece = tuple[str, bool]


def marked(text: str, spans: Iterable[tuple[int, int]]) -> list[Piece]:
    pieces, place = [], 0
    for start, end in sorted(spans):
        start, end = max(start, place), max(start, end, place)
        pieces += [(text[place:start], False), (text[start:end], True)]
        place = end
    return [piece for piece in [*pieces, (text[place:], False)] if piece[0]]
