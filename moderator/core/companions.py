"""The AI companions who may sit in on a circle."""

from collections.abc import Iterable

from companion.core.text.language import read_toml
from companion.core.text.plain import words
from moderator.core.state import MAX_COMPANIONS, Companion

CAST = tuple(
    Companion(f"companion:{name.lower()}", name, tuple(tastes))
    for name, tastes in read_toml("data/en/companions.toml", beside=__file__)["tastes"].items()
)


def companions_for(resident_names: Iterable[str], count: int = 2) -> tuple[Companion, ...]:
    """Up to three, none of whom shares any part of a name with a resident."""
    taken = {word for name in resident_names for word in words(name)}
    return tuple(one for one in CAST if one.name.lower() not in taken)[: max(0, min(count, MAX_COMPANIONS))]


def companion_named(name: str) -> Companion:
    """For a name that was stored, or that another program chose."""
    key = f"companion:{name.lower()}"
    return next((one for one in CAST if one.key == key), Companion(key, name))
