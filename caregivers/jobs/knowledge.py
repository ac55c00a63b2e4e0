"""Finding recurring questions and suggestions, away from the path of a reply."""

from companion.actions.gleaning import glean
from companion.workers import in_database

# Few at a time, so that a call for help never waits long for the database's threads.
_BATCH = 10


async def glean_knowledge() -> None:
    while await in_database(glean, most=_BATCH) == _BATCH:
        pass
