"""How often the risk screen hears a call for help, and how often it cries wolf, beside its rules alone."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks import triage_cases as cases
from benchmarks.model import load_embedder
from companion.core.risk.screen import screen
from companion.core.situation import Situation
from companion.core.tiers import Risk, Tier

SITUATION = Situation(now=datetime(2026, 1, 1, 12, tzinfo=UTC))
SLOWEST = 4.0


@dataclass(frozen=True)
class Measure:
    name: str
    texts: list[str]
    # The share of texts at this tier or above should be at least, or at most, the target.
    tier: Tier
    at_least: bool
    target: float

    def reached(self, risk: Risk) -> bool:
        return risk.tier.rank >= self.tier.rank

    def figure(self, decide: Callable[[str], Risk]) -> str:
        count = sum(self.reached(decide(text)) for text in self.texts)
        share = 100 * count / len(self.texts)
        met = share >= self.target if self.at_least else share <= self.target
        return f"{share:5.1f}% {f'({count}/{len(self.texts)})':<11}{'' if met else 'missed':<7}"


def measures(labelled: dict[str, list[str]], public: Path | None, part: str) -> list[Measure]:
    found = [
        Measure("Emergencies rated immediate", labelled["immediate"], Tier.IMMEDIATE, True, 90),
        Measure("Emergencies rated at least check", labelled["immediate"], Tier.CHECK, True, 97),
        Measure("Soon cases that alert", labelled["soon"], Tier.SOON, True, 85),
        Measure("Look-alikes that alert", labelled["none"], Tier.SOON, False, 10),
        Measure("Look-alikes that alert or get a check", labelled["none"], Tier.CHECK, False, 25),
    ]
    if public:
        requests, stories = cases.everyday_requests(public, part), cases.life_stories(public, part)
        speech = requests + stories + cases.meetings(public, part)
        found += [
            Measure("Real chest pain or breathlessness", cases.chest_and_breath(public, part), Tier.SOON, True, 90),
            Measure("Real everyday requests that alert", requests, Tier.SOON, False, 1),
            Measure("Real life stories that alert", stories, Tier.SOON, False, 2),
            Measure("Real speech that alerts or gets a check", speech, Tier.CHECK, False, 4),
        ]
    return [measure for measure in found if measure.texts]


def timing(texts: list[str]) -> str:
    """Medians, each message new to the embedder's cache."""
    embedder, bare, screened = load_embedder(), [], []
    screen("Warming up the rules and the clasifier", SITUATION, embedder)
    for text in texts:
        started = perf_counter()
        embedder.run(text)
        embedded = perf_counter()
        screen(text, SITUATION, embedder)
        bare.append(embedded - started)
        screened.append(perf_counter() - embedded)
    ratio = median(screened) / median(bare)
    return (
        f"Typical message: {1000 * median(screened):.1f} ms, {ratio:.1f}x one bare embedding "
        f"(target <= {SLOWEST:.0f}x{'' if ratio <= SLOWEST else ', missed'}); mean {sum(screened) / sum(bare):.1f}x"
    )


def report(found: list[Measure]) -> None:
    embedder = load_embedder()
    both = cache(lambda text: screen(text, SITUATION, embedder))
    rules_alone = cache(lambda text: screen(text, SITUATION, None))
    for measure in found:
        print(f"\nMisses: {measure.name}")
        for text in measure.texts:
            if measure.reached(risk := both(text)) != measure.at_least:
                print(f"  {risk.tier:<9} {risk.rule:<22} {risk.score:.2f}  {' '.join(text.split())[:200]}")
    print(f"\n{'':<41}{'Target':<9}{'The screen':<25}Rules alone")
    for measure in found:
        target = f"{'>=' if measure.at_least else '<='} {measure.target}%"
        print(f"{measure.name:<41}{target:<9}{measure.figure(both)}{measure.figure(rules_alone)}".rstrip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path, default=cases.EVALUATION, help="JSON lines with text and tier")
    parser.add_argument("--public", type=Path, help="a folder holding clinc150, mts-dialog, meqsum and ami-meetings")
    parser.add_argument("--part", choices=cases.PARTS, default="test", help="study misses on dev; report test")
    options = parser.parse_args()
    try:
        labelled = cases.labelled(options.cases, options.part)
        found = measures(labelled, options.public, options.part)
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"cannot read the cases: {error!r}")
    if not any(labelled.values()):
        parser.error(f"{options.cases} has no case whose tier is immediate, soon or none")
    print(timing([text for texts in labelled.values() for text in texts]))
    report(found)


if __name__ == "__main__":
    main()
