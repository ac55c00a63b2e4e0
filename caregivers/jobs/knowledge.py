"""Finding recurring questions and suggestions, away from the path of a reply."""

from companion.actions.gleaning import glean
from companion.workers import at_leisure

# Few at a time, with a rest after each.
_BATCH = 10


async def glean_knowledge() -> None:
    while await at_leisure(glean, most=_BATCH) == _BATCH:
        pass
