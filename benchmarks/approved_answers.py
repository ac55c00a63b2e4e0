"""How often an approved answer is found, and how often it is wrongly given."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchmarks.case_files import chosen_cases
from benchmarks.model import load_embedder
from companion.core.ports import Embedder
from companion.core.situation import Answer, KeyPerson, Person, Situation
from companion.core.text.utterance import read
from companion.core.understanding.questions import answer_to

CASES = Path(__file__).parent / "cases" / "approved_answers.jsonl"
FAMILY = (KeyPerson("Susan", "daughter"), KeyPerson("Tom", "son"))


def measure(cases: list[dict[str, Any]], embedder: Embedder | None, show_misses: bool) -> None:
    """One resident has an answer to every known question, so any of them can be given wrongly."""
    known = dict.fromkeys(case["known"] for case in cases)
    answers = tuple(Answer(number, question, (question,)) for number, question in enumerate(known))
    situation = Situation(datetime(2030, 5, 14, 15, 20, tzinfo=UTC), Person(key_people=FAMILY, answers=answers))
    found = wrong = 0
    for case in cases:
        answer = answer_to(read(case["text"]), situation, embedder)
        given, wanted = answer.text if answer else None, case["known"] if case["same"] else None
        found += bool(given) and given == wanted
        wrong += bool(given) and given != wanted
        if show_misses and given != wanted:
            print(f"  {case['text']!r}: {given!r}, not {wanted!r}")
    same = sum(case["same"] for case in cases)
    print(f"  found {found}/{same} paraphrases; {wrong} wrong answers to these and {len(cases) - same} near misses")


def main() -> None:
    cases, show_misses = chosen_cases(__doc__, CASES, "known, text and same")
    for title, model in (("With the embedding model", load_embedder()), ("Without it", None)):
        print(title)
        measure(cases, model, show_misses)


if __name__ == "__main__":
    main()
