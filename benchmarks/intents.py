"""How often Clara picks the right intent: python -m benchmarks.intents [FILE] [--part test] [--misses]"""

from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.case_files import chosen_cases
from benchmarks.model import load_embedder
from companion.core.pipeline import analyse, warm
from companion.core.ports import Embedder, HearingModel
from companion.core.replies.bank import starter_entries
from companion.core.replies.planning import plan
from companion.core.situation import Situation
from companion.core.text.plain import words
from companion.providers.hearing import OnnxHearing
from training.labels import CORPUS, read_examples

CASES = Path(__file__).parent / "cases" / "intents.jsonl"
AFTERNOON = Situation(datetime(2030, 5, 14, 15, 20, tzinfo=UTC))


def measure(cases: list[dict[str, str]], hearing: HearingModel | None, embedder: Embedder, show_misses: bool) -> None:
    """The whole pipeline, so a false alarm from the risk screen counts as a miss."""
    trained = {tuple(words(one.text)) for path in (CORPUS / "messages").rglob("*.txt") for one in read_examples(path)}
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    seconds, replies = [], set()
    for case in cases:
        started = perf_counter()
        analysis = analyse(case["text"], AFTERNOON, hearing, embedder)
        made = plan(case["text"], analysis, AFTERNOON, starter_entries(), embedder)
        seconds.append(perf_counter() - started)
        replies.add(made.text)
        groups = ["all", case["intent"]]
        groups += [] if tuple(words(case["text"])) in trained else ["not among the training examples"]
        groups += [] if analysis.risk.tier.alerts else ["raising no alert"]
        total.update(groups)
        if made.intent == case["intent"]:
            right.update(groups)
        elif show_misses:
            print(f"  {case['text']!r}: {made.intent}, not {case['intent']} ({made.rule})")
    for group in sorted(total):
        print(f"  {group}: {right[group]}/{total[group]} ({right[group] / total[group]:.1%})")
    print(f"  {len(replies)} different replies; median {median(seconds) * 1000:.0f} ms a turn")


def main() -> None:
    cases, show_misses = chosen_cases(__doc__, CASES, "text and intent")
    embedder = load_embedder()
    warm(starter_entries(), embedder)
    for title, hearing in (("With the hearing model", OnnxHearing()), ("Without it", None)):
        print(title)
        measure(cases, hearing, embedder, show_misses)


if __name__ == "__main__":
    main()
