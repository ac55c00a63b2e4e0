"""How often Clara picks the right intent: python -m benchmarks.intents [FILE] [--part test] [--misses]"""

import argparse
import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.model import load_embedder
from companion.core.bank import starter_entries
from companion.core.pipeline import listen, plan, warm
from companion.core.ports import Embedder
from companion.core.situation import Situation
from companion.core.text import words
from companion.core.understanding.intent_head import examples

CASES = Path(__file__).parent / "cases" / "intents.jsonl"
AFTERNOON = Situation(datetime(2030, 5, 14, 15, 20, tzinfo=UTC))


def measure(cases: list[dict[str, str]], embedder: Embedder | None, show_misses: bool) -> None:
    """The whole pipeline, so a false alarm from the risk screen counts as a miss."""
    trained = {tuple(words(text)) for text, _ in examples()}
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    seconds, replies = [], set()
    for case in cases:
        started = perf_counter()
        hearing = listen(case["text"], AFTERNOON, embedder)
        made = plan(case["text"], hearing, AFTERNOON, starter_entries(), embedder)
        seconds.append(perf_counter() - started)
        replies.add(made.text)
        groups = ["all", case["intent"]]
        groups += [] if tuple(words(case["text"])) in trained else ["not among the training examples"]
        groups += [] if hearing.risk.tier.alerts else ["raising no alert"]
        total.update(groups)
        if made.intent == case["intent"]:
            right.update(groups)
        elif show_misses:
            print(f"  {case['text']!r}: {made.intent}, not {case['intent']} ({made.rule})")
    for group in sorted(total):
        print(f"  {group}: {right[group]}/{total[group]} ({right[group] / total[group]:.1%})")
    print(f"  {len(replies)} different replies; median {median(seconds) * 1000:.0f} ms a turn")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=CASES, help="JSON lines with text and intent")
    parser.add_argument("--part", help="only rows with this part, such as dev or test")
    parser.add_argument("--misses", action="store_true", help="print each miss, except from the test part")
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.file.read_text(encoding="utf-8").splitlines() if line.strip()]
    cases = [row for row in rows if options.part in (None, row.get("part"))]
    if not cases:
        parser.error(f"{options.file} has no rows to measure")
    show_misses = options.misses and all(case.get("part") != "test" for case in cases)
    embedder = load_embedder()
    warm(starter_entries(), embedder)
    for title, model in (("With the embedding model", embedder), ("Without it", None)):
        print(title)
        measure(cases, model, show_misses)


if __name__ == "__main__":
    main()
