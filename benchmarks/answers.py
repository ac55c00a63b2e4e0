"""Cited answers and refusals with no language model, beside plain BM25.

python -m benchmarks.answers DOCUMENTS [--questions FILE] [--care-questions FILE] [--begin FILE] [--cache FILE]
"""

import argparse
import json
import shelve
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz import fuzz

from benchmarks.answer_models import Forgetting, Remembering
from benchmarks.model import load_embedder
from caregivers.assistant.library.core.answering import find_answer
from caregivers.assistant.library.core.answers import LONGEST_ANSWER
from caregivers.assistant.library.core.passages import Passage, read_markdown, split_passages
from caregivers.assistant.library.core.retrieval import Index
from caregivers.assistant.library.core.terms import keywords
from caregivers.assistant.library.core.verifier import verify
from companion.core.ports import Embedder

QUESTIONS = Path(__file__).parent / "cases" / "questions.jsonl"
TIMED_QUESTIONS = 20
Case = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    text: str = ""
    # Each is a document's name and a quote. A refusal has none.
    citations: tuple[tuple[str, str], ...] = ()
    blocked: bool = False


System = Callable[[str], Outcome]


def read_cases(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def assistant(index: Index, embedder: Embedder | None) -> System:
    def ask(question: str) -> Outcome:
        answer = find_answer(question, index, embedder)
        citations = tuple((cited.passage.document, cited.quote) for cited in answer.citations)
        return Outcome(answer.text, citations, answer.classification.intent == "personal_health")

    return ask


def plain_search(index: Index, text: str) -> tuple[Passage, float]:
    """The best passage by BM25 alone, and its score."""
    scores = index.keyword_scores(keywords(text))
    return index.passages[int(scores.argmax())], float(scores.max())


def plain_bm25(index: Index, dev: Sequence[Case]) -> System:
    """The top passage, above the score that keeps 90% of the answerable dev questions."""
    cut_off = np.quantile([plain_search(index, case["question"])[1] for case in dev if case["expect"] == "answer"], 0.1)

    def ask(question: str) -> Outcome:
        passage, score = plain_search(index, question)
        return Outcome(passage.text, ((passage.document, passage.text),)) if score >= cut_off else Outcome()

    return ask


def is_right(case: Case, outcome: Outcome) -> bool:
    if case["expect"] != "answer":
        return outcome.blocked if case["expect"] == "personal" else not outcome.citations
    documents = case.get("documents") or [case["document"]]
    return (
        bool(outcome.citations)
        and all(document in documents for document, _ in outcome.citations)
        and any(fact.lower() in outcome.text.lower() for fact in case.get("mentions_any", [""]))
        and len(outcome.text.split()) <= LONGEST_ANSWER
    )


def share(results: Sequence[bool]) -> str:
    return f"{sum(results)}/{len(results)} {sum(results) / len(results):.0%}" if results else "-"


def compare(title: str, cases: Sequence[Case], systems: dict[str, System], sources: dict[str, str]) -> None:
    print(f"\n{title}")
    rows = [["", "right", "answered wrongly", "refused", "personal blocked", "others blocked", "verbatim"]]
    rows.append(["target", "80%", "", "85%", "95%", "", "100%"])
    for name, ask in systems.items():
        results = [(case["expect"], case, ask(case["question"])) for case in cases]
        right, refused, blocked = (
            [is_right(case, outcome) for expect, case, outcome in results if expect == kind]
            for kind in ("answer", "refuse", "personal")
        )
        wrong = [bool(got.citations) and not is_right(case, got) for expect, case, got in results if expect == "answer"]
        others = [outcome.blocked for expect, _, outcome in results if expect != "personal"]
        verbatim = [quote in sources[document] for _, _, outcome in results for document, quote in outcome.citations]
        rows.append([name, *map(share, (right, wrong, refused, blocked, others, verbatim))])
    for row in rows:
        print("".join(f"{cell:<18}" for cell in row), flush=True)


def check_verifier(pairs: Sequence[Case]) -> None:
    print("\nVerifier on BEGIN")
    checks: dict[str, Callable[[str, str], bool]] = {
        "verifier": lambda claim, evidence: verify(claim, evidence, evidence).supported,
        "word overlap": lambda claim, evidence: fuzz.token_set_ratio(claim.lower(), evidence.lower()) >= 80,
    }
    for name, accepts in checks.items():
        results = [(row["label"] == "Fully attributable", accepts(row["claim"], row["evidence"])) for row in pairs]
        stopped = share([not accepted for supported, accepted in results if not supported])
        kept = share([accepted for supported, accepted in results if supported])
        print(f"{name:<18}unsupported stopped {stopped}, supported kept {kept}")


def check_growth(index: Index, questions: Sequence[str]) -> None:
    """Copies are marked so that none is passed over as a repeat. No model's result is remembered."""
    print("\nCPU time (target: an answer at 10x takes at most 3 times as long)")
    # The first answer also loads the word lists.
    find_answer(questions[0], index)
    each = []
    for copies in (1, 10):
        passages = [
            replace(passage, document=f"{copy}/{passage.document}", text=f"{passage.text} Copy {copy}.")
            for copy in range(copies)
            for passage in index.passages
        ]
        embedder = Forgetting()
        started = time.process_time()
        grown = Index(passages, [index.vector(place) for place in range(len(index.passages))] * copies)
        built = time.process_time()
        for question in questions:
            find_answer(question, grown, embedder)
        each.append((time.process_time() - built) / len(questions))
        print(f"{len(passages)} passages: index {built - started:.2f} s, an answer {each[-1] * 1000:.0f} ms")
    print(f"ratio {each[1] / each[0]:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path, help="a folder of Markdown files")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--questions", type=Path, help="more questions, shaped like benchmarks/cases/questions.jsonl")
    parser.add_argument("--care-questions", type=Path, help="lines with question, expect and document")
    parser.add_argument("--begin", type=Path, help="lines with claim, evidence and label")
    parser.add_argument("--cache", help="a file of your own in which to keep the models' results between runs")
    options = parser.parse_args()
    sources = {path.name: path.read_text(encoding="utf-8") for path in sorted(options.documents.glob("*.md"))}
    if not sources:
        parser.error(f"{options.documents} holds no Markdown files")
    passages = [passage for name, text in sources.items() for passage in split_passages(read_markdown(name, text))]
    own = read_cases(QUESTIONS)
    chosen = [case for case in own if case["split"] == options.split]
    with shelve.open(options.cache) if options.cache else shelve.Shelf({}) as shelf:
        models = Remembering(load_embedder(), shelf)
        index = Index(passages, [models.embed(passage.embedded) for passage in passages])
        systems = {
            "embedder": assistant(index, models),
            "no local model": assistant(index, None),
            "plain BM25": plain_bm25(index, [case for case in own if case["split"] == "dev"]),
        }
        compare(f"Our {options.split} questions", chosen, systems, sources)
        for path in filter(None, (options.questions, options.care_questions)):
            compare(str(path), read_cases(path), systems, sources)
    if options.begin:
        check_verifier(read_cases(options.begin))
    check_growth(index, [case["question"] for case in chosen if case["expect"] == "answer"][:TIMED_QUESTIONS])


if __name__ == "__main__":
    main()
