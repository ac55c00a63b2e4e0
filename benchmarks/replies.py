"""How many unfit replies the checks stop, and how many good ones they keep."""

import argparse
import json
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from time import perf_counter

from companion.core.contracts import CONTRACTS
from companion.core.review import Brief, review
from companion.core.situation import Person, Situation
from companion.core.vocabulary import Intent

SITUATION = Situation(datetime(2030, 5, 14, 15, tzinfo=UTC), Person("Margaret"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).parent / "cases" / "replies.jsonl")
    parser.add_argument("--part", choices=["dev", "test"], default="test", help="dev also lists its mistakes")
    options = parser.parse_args()
    right: dict[bool, list[bool]] = {False: [], True: []}
    seconds = []
    for row in map(json.loads, options.file.read_text(encoding="utf-8").splitlines()):
        if row.get("part", options.part) != options.part:
            continue
        started = perf_counter()
        reason = review(row["reply"], Brief(CONTRACTS[Intent(row["intent"])], SITUATION, row["message"]))
        seconds.append(perf_counter() - started)
        right[row["fit"]].append(row["fit"] == (reason is None))
        if options.part == "dev" and not right[row["fit"]][-1]:
            print(f"{reason or row['fault']} | {row['reply']}")
    print(f"Unfit stopped: {sum(right[False])} of {len(right[False])}")
    print(f"Good kept: {sum(right[True])} of {len(right[True])}")
    print(f"Median first check: {median(seconds) * 1000:.2f} ms")


if __name__ == "__main__":
    main()
