"""The measurements. Each prints its figures beside its yardstick and its target."""

import asyncio
import json
import statistics
import time
import urllib.request
from collections.abc import Iterable
from itertools import cycle

import numpy as np
from django.conf import settings
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from benchmarks.speed import homes, servers
from benchmarks.speed.tablets import PATIENCE, Tablet, at_rate, connected, flat_out, open_socket
from companion.core.pipeline import analyse
from companion.core.risk.rules import heard_by_rules
from companion.core.situation import Situation
from companion.runtime import configured

EMERGENCIES = ("I've fallen by the bed", "my chest hurts badly", "I can't breathe", "my legs went from under me")
UNUSUAL = (
    "my legs went and the carpet came up to meet me",
    "it feels like an elephant is sitting on my ribs",
    "the air just won't go in",
    "my whole left side has gone dead and heavy",
    "there is red all over the pillow and it keeps coming",
    "I have ended up under the sink and cannot shift myself",
    "there is a band squeezing round my middle and down my arm",
    "the curtains are glowing and the room is all hazy and hot",
)
PLAIN = ("I've fallen by the bed", "I have a pain in my chest", "I can't breathe", "I have fallen and I can't get up")
# So that no wording is sent twice, and no cache flatters the result.
OPENINGS = ("", "oh ", "Clara ", "oh dear ", "nurse ", "please ", "listen ", "oh no ", "goodness ", "well ")
TALKING = 200
EMERGENCY_EVERY = 0.1
WARM_UP = 5
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def report(what: str, figure: float, against: float, unit: str, target: str) -> None:
    print(f"{what:<52}{figure:8.1f} against {against:7.1f} {unit:<4}{figure / against:6.2f}×  {target}", flush=True)


def p99(seconds: Iterable[float | None]) -> float:
    return float(np.percentile([PATIENCE if each is None else each for each in seconds], 99)) * 1000


def _needs_the_model(text: str) -> bool:
    risk = analyse(text, Situation(now=timezone.now()), configured.hearing()).risk
    return risk.tier.alerts and not heard_by_rules(text)


class Bench:
    def __init__(self, residents: int, history: int, workers: int, seconds: float) -> None:
        self.history, self.workers, self.seconds = history, workers, seconds
        self.tokens, (self.nurse, self.nurse_token) = homes.admit(residents), homes.hire_nurse()
        self.said = cycle(homes.messages())
        homes.grow_history(history // 10)
        homes.settle()

    async def load(self) -> float:
        """Returns half of Clara's top rate, which the later measurements use."""
        with servers.clara(self.workers) as server:
            async with connected(f"ws://{server.host}/ws/chat/", self.tokens) as tablets:
                await flat_out(tablets, self.said, WARM_UP)
                rate = await flat_out(tablets, self.said, self.seconds)
                await asyncio.to_thread(homes.settle)
                times = await at_rate(tablets, self.said, rate / 2, self.seconds * 2)
                megabytes = server.megabytes
        for name in ("bare", "tuned"):
            with servers.baseline(self.workers) as server:
                async with connected(f"ws://{server.host}/{name}/{{resident}}/", self.tokens) as tablets:
                    await flat_out(tablets, self.said, 1)
                    top = await flat_out(tablets, self.said, self.seconds)
                    theirs = await at_rate(tablets, self.said, rate / 2, self.seconds * 2)
            report(f"Turns, against the {name} consumer", rate, top, "/s", "target ≥ 0.4" * (name == "bare"))
            report(f"p99 reply at {rate / 2:.0f}/s", p99(times), p99(theirs), "ms", "target ≤ 4" * (name == "bare"))
        print(f"Lost: {times.count(None)} of {len(times)} messages from {len(self.tokens)} residents")
        report("Memory, against the limit", megabytes, 500, "MB", "target ≤ 1")
        return rate / 2

    async def emergencies(self, rate: float) -> None:
        alone = await self._to_the_board(rate)
        async with servers.hanging_model() as (address, calls):
            hanging = await self._to_the_board(rate, CLARA_LLM_BASE_URL=address)
        what = f"p99 of {len(hanging)} emergencies, {len(calls)} model calls hanging"
        report(what, p99(hanging), p99(alone), "ms", "target ≤ 2")
        report("Their median", statistics.median(hanging) * 1000, statistics.median(alone) * 1000, "ms", "")

    async def unusual_words(self) -> None:
        """Every talker always has a message waiting, so an emergency that queued would wait for them all."""
        unusual = [text for opening in OPENINGS for words in UNUSUAL if _needs_the_model(text := opening + words)]
        plain = [opening + words for opening in OPENINGS for words in PLAIN]
        times: dict[str, list[float]] = {"plain": [], "unusual": []}
        with servers.clara(self.workers) as server:
            async with connected(f"ws://{server.host}/ws/chat/", self.tokens) as tablets:
                talkers, callers = tablets[:TALKING], cycle(tablets[TALKING:])
                talk = asyncio.create_task(flat_out(talkers, self.said, WARM_UP + self.seconds, at_once=TALKING))
                await asyncio.sleep(WARM_UP)
                talk_ends = time.perf_counter() + self.seconds
                for pair in zip(plain, unusual, strict=False):
                    for kind, words in zip(times, pair, strict=True):
                        times[kind].append(await next(callers).time_until_stored(words))
                        await asyncio.sleep(EMERGENCY_EVERY)
                    if time.perf_counter() > talk_ends:
                        break
                talk.cancel()
        slow, quick = (statistics.median(times[kind]) * 1000 for kind in ("unusual", "plain"))
        report(f"Median of {len(times['plain'])} in unusual words, to plain ones", slow, quick, "ms", "target ≤ 5")
        report("Their p99", p99(times["unusual"]), p99(times["plain"]), "ms", "")

    async def long_history(self) -> None:
        before = await self._at_rest()
        await asyncio.to_thread(homes.grow_history, self.history)
        after = await self._at_rest()
        for what, long in after.items():
            report(f"Median for {what}, {self.history:,} turns to a tenth", long, before[what], "ms", "target ≤ 1.5")

    async def _to_the_board(self, rate: float, **model: str) -> list[float]:
        await asyncio.to_thread(homes.settle)
        with servers.clara(self.workers, **model) as server:
            async with connected(f"ws://{server.host}/ws/chat/", self.tokens) as tablets:
                await at_rate(tablets, self.said, rate, 2)
                callers, others = tablets[::2], tablets[1::2]
                talk = asyncio.create_task(at_rate(others, self.said, rate, self.seconds * 2))
                times = await self._call(server, callers, talk)
                await talk
        return times

    async def _call(self, server: servers.Server, callers: list[Tablet], talk: asyncio.Task) -> list[float]:
        """One emergency after another, for as long as the talk lasts. The last alert is left open."""
        times, scripts = [], []
        async with await open_socket(f"ws://{server.host}/ws/board/", self.nurse_token) as board:
            for caller, words in zip(cycle(callers), cycle(EMERGENCIES)):
                await asyncio.to_thread(homes.close_alerts)
                await asyncio.sleep(EMERGENCY_EVERY)
                started = time.perf_counter()
                scripts.append(asyncio.create_task(caller.say(words)))
                async with asyncio.timeout(PATIENCE):
                    while all(
                        alert["resident"] != caller.resident for alert in json.loads(await board.recv())["alerts"]
                    ):
                        pass
                times.append(time.perf_counter() - started)
                if talk.done():
                    break
        await asyncio.gather(*scripts)
        return times

    async def _at_rest(self) -> dict[str, float]:
        await asyncio.to_thread(homes.settle)
        with servers.clara(self.workers) as server:
            async with connected(f"ws://{server.host}/ws/chat/", self.tokens) as tablets:
                # The same words each time, so that only the history differs.
                talk = zip(cycle(tablets), homes.messages()[:400])
                turns = [await tablet.say(text) or PATIENCE for tablet, text in talk][100:]
                await asyncio.to_thread(homes.settle)
                calls = await self._call(server, tablets, asyncio.create_task(asyncio.sleep(self.seconds / 2)))
            pages = await asyncio.to_thread(self._load_today, server)
        times = {"a turn": turns, "Today": pages, "a call": calls}
        return {what: statistics.median(seconds) * 1000 for what, seconds in times.items()}

    def _load_today(self, server: servers.Server) -> list[float]:
        browser, times = Client(), []
        browser.force_login(self.nurse, "django.contrib.auth.backends.ModelBackend")
        cookie = f"{settings.SESSION_COOKIE_NAME}={browser.session.session_key}"
        for _ in range(25):
            started = time.perf_counter()
            request = urllib.request.Request(f"http://{server.host}{reverse('today')}", headers={"Cookie": cookie})
            with _direct.open(request, timeout=PATIENCE) as page:
                if b"Fictional" not in page.read():
                    raise RuntimeError("The Today page showed no resident")
            times.append(time.perf_counter() - started)
        return times[4:]
