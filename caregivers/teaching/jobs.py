"""Finding recurring questions and suggestions, away from the path of a reply."""

from companion.knowledge.suggestions import find_suggestions
from companion.runtime.threads import run_in_background

# Few at a time, with a rest after each.
_BATCH = 10


async def collect_suggestions() -> None:
    while await run_in_background(find_suggestions, most=_BATCH) == _BATCH:
        pass
