"""Loading ahead of time what the first replies would otherwise wait for."""

import asyncio
import gc

from django.template.loader import get_template
from django.urls import reverse
from django.utils import timezone

from caregivers.alerts.sockets import CARD, STATION_CARD
from companion.core import pipeline
from companion.core.entry import Entry
from companion.core.ports import Embedder
from companion.core.replies import planning
from companion.core.situation import Situation
from companion.knowledge.bank import usable_entries
from companion.models import Home
from companion.providers.claude import Claude
from companion.runtime import configured
from companion.runtime.threads import run_in_database, run_model

# Between them these load every word list and model.
SAMPLES = ("Good morning", "My mother grew roses in Leeds when I was a girl", "Where am I?", "I've falen ovver")
CHUNK = 20

_warmed: set[Embedder] = set()


async def warm_up() -> None:
    # First, because calls must be heard even if the database is away and the rest of this fails.
    await run_model(configured.hearing_works)
    entries = await _entries()
    await run_model(_rehearse, entries)
    await run_model(_load_pages)
    # The SDK takes seconds to import, which would otherwise come out of the first reply's deadline.
    if isinstance(model := configured.resident_model(), Claude):
        await run_model(model.prepare)
    # What is loaded by now stays. Walking it again would stop every socket for a tenth of a second.
    gc.collect()
    gc.freeze()


async def warm_late_embedder() -> None:
    """The embedding model may arrive after the server has started, and no resident should wait while it loads."""
    if (embedder := await run_model(configured.embedder)) and embedder not in _warmed:
        await keep_bank_embedded()
        await run_model(_rehearse, await _entries())


async def keep_bank_embedded() -> None:
    """Repeated, because residents' messages push seldom-used entries out of the embedder's cache."""
    entries = await _entries()
    for first in range(0, len(entries), CHUNK):
        await run_model(_embed, entries[first : first + CHUNK])
        await asyncio.sleep(0.01)


async def _entries() -> tuple[Entry, ...]:
    return await run_in_database(lambda: usable_entries(Home.load()))


def _rehearse(entries: tuple[Entry, ...]) -> None:
    situation, embedder = Situation(now=timezone.now()), configured.embedder()
    if embedder:
        pipeline.warm(entries, embedder)
        _warmed.add(embedder)
    for text in SAMPLES:
        analysis = pipeline.analyse(text, situation, configured.hearing(), embedder)
        planning.plan(text, analysis, situation, entries, embedder)


def _load_pages() -> None:
    """The first address to be looked up imports every view, which would keep the first alert off the board."""
    reverse("board")
    get_template(CARD)
    get_template(STATION_CARD)


def _embed(entries: tuple[Entry, ...]) -> None:
    if embedder := configured.embedder():
        for entry in entries:
            embedder.embed(entry.text)
