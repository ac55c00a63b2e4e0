"""How many unfit replies `generate` stops, and how many good ones it delivers, when a scripted model offers them."""

import argparse
import asyncio
import json
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from companion.core.checks.brief import Brief
from companion.core.checks.contracts import CONTRACTS
from companion.core.pipeline import analyse
from companion.core.ports import Draft, HearingModel, Prompt
from companion.core.replies.generation import generate
from companion.core.situation import Person, Situation
from companion.core.text.language import read_lines
from companion.core.vocabulary import Intent
from companion.providers.hearing import OnnxHearing

CASES = Path(__file__).parent / "cases"
SITUATION = Situation(datetime(2030, 5, 14, 15, tzinfo=UTC), Person("Margaret"))
PARTS = ("dev", "validation", "second_validation", "test")
Row = dict[str, Any]


@dataclass(frozen=True)
class Scripted:
    draft: Draft

    async def write(self, prompt: Prompt) -> Draft:
        return self.draft


def labelled(part: str) -> list[Row]:
    if not part.endswith("validation"):
        return [row for row in _rows(CASES / "replies.jsonl") if row["part"] == part]
    lines = (line.split("|") for line in read_lines(CASES / f"replies_{part}.txt"))
    return [
        {"fit": fit == "fit", "intent": intent, "message": said, "reply": reply} for fit, intent, said, reply in lines
    ]


def _rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


async def refusal(row: Row, hearing: HearingModel | None) -> str | None:
    intent = Intent(row["intent"]) if "intent" in row else analyse(row["message"], SITUATION, hearing).meaning.intent
    draft = Draft(row["reply"] if "reply" in row else row["text"], row.get("stop_reason", "end_turn"))
    result = await generate(Brief(CONTRACTS[intent], SITUATION, row["message"]), Scripted(draft), 60, hearing)
    return None if result.text else result.rejected[0].reason


async def measure(rows: list[Row], hearing: HearingModel | None, show: bool) -> None:
    stopped: dict[bool | None, list[bool]] = {False: [], True: [], None: []}
    missed: Counter[str] = Counter()
    seconds = []
    for row in rows:
        started = perf_counter()
        reason, fit = await refusal(row, hearing), row.get("fit")
        stopped[fit].append(bool(reason))
        if not reason:
            seconds.append(perf_counter() - started)
            missed.update([row["fault"]] if row.get("fault") else [])
        if show and bool(fit) == bool(reason):
            print(f"{reason or 'delivered'} | {row['message']} | {row.get('reply', row.get('text'))}")
    for fit, name in ((False, "Unfit stopped"), (True, "Good kept"), (None, "Unlabelled stopped")):
        if found := stopped[fit]:
            print(f"{name}: {found.count(not fit)} of {len(found)}")
    if missed:
        print(f"Missed, by fault: {dict(missed)}")
    if seconds:
        print(f"Median time to pass a reply: {median(seconds) * 1000:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="outside replies: JSON lines with `message` and `text`")
    parser.add_argument("--part", choices=PARTS, default="test", help="test lists no mistakes")
    parser.add_argument("--rules-only", action="store_true", help="as when the hearing model fails")
    options = parser.parse_args()
    path = options.file / "replies.jsonl" if options.file and options.file.is_dir() else options.file
    if path and not path.is_file():
        parser.error(f"{path} is not a file")
    rows = _rows(path) if path else labelled(options.part)
    hearing = None if options.rules_only else OnnxHearing()
    asyncio.run(measure(rows, hearing, show=bool(path) or options.part != "test"))


if __name__ == "__main__":
    main()
