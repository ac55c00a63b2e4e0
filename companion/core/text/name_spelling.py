"""A name as it is typed on an English keyboard, so that "Stanislaw" finds Stanisław."""

from companion.core.text.plain import fold

# Few keyboards have these, and they have no accent to strip.
_STROKED = str.maketrans("łøđ", "lod")


def as_typed(text: str) -> str:
    return fold(text).translate(_STROKED)
