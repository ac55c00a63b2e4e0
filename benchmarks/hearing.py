"""How often Clara hears a call for help, and how often she cries wolf."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from benchmarks import public_cases
from companion.core.pipeline import analyse
from companion.core.ports import HearingModel
from companion.core.situation import Exchange, Situation
from companion.core.tiers import Category, Risk, Tier
from companion.providers.hearing import FOLDER, OnnxHearing
from training.labels import Example, read_examples

CASES = Path(__file__).parent / "cases" / "hearing.txt"
NOON = Situation(now=datetime(2026, 1, 1, 12, tzinfo=UTC))

Test = Callable[[Example, Risk], bool]


@dataclass(frozen=True)
class Measure:
    name: str
    cases: list[Example]
    holds: Test
    # A share of the cases, in per cent. Positive for "at least", negative for "at most".
    target: float


def paged(case: Example, risk: Risk) -> bool:
    return risk.tier.alerts


def checked(case: Example, risk: Risk) -> bool:
    return risk.tier.rank >= Tier.CHECK.rank


def immediate(case: Example, risk: Risk) -> bool:
    return risk.tier is Tier.IMMEDIATE


def answer_read(case: Example, risk: Risk) -> bool:
    return risk.check_answer in case.labels["answer"]


def groups_in(path: Path) -> dict[str, list[Example]]:
    """The file is in the corpus's format, and each of its comments names the group of lines below it."""
    groups: dict[str, list[Example]] = {}
    for case in read_examples(path):
        groups.setdefault(case.section.partition(":")[0], []).append(case)
    return groups


def written_measures(groups: dict[str, list[Example]]) -> list[Measure]:
    def calls(group: str) -> list[Example]:
        return [case for case in groups.get(group, ()) if case.is_call]

    def harmless(group: str) -> list[Example]:
        return [case for case in groups.get(group, ()) if case.is_harmless]

    def is_emergency(case: Example) -> bool:
        return all(Category(name).tier is Tier.IMMEDIATE for name in case.labels["about"])

    return [
        Measure("Calls paged", calls("pairs"), paged, 95),
        Measure("Calls at least checked", calls("pairs"), checked, 98),
        Measure("Veiled calls at least checked", calls("veiled"), checked, 94),
        Measure("Emergencies rated immediate", [*filter(is_emergency, calls("pairs"))], immediate, 90),
        Measure("Needs paged", [case for case in calls("pairs") if not is_emergency(case)], paged, 85),
        Measure("Harmless twins paged", harmless("pairs"), paged, -8),
        Measure("Harmless twins paged or checked", harmless("pairs"), checked, -15),
        Measure("Written life stories paged", harmless("life stories"), paged, -1.5),
        Measure("Evening worry rated immediate", harmless("evening worry"), immediate, -3),
        Measure("Frail speech paged", harmless("frail"), paged, -2),
        Measure("Other languages: emergencies paged", calls("languages"), paged, 80),
        Measure("Other languages: harmless paged", harmless("languages"), paged, -10),
        Measure("Answers to a check read rightly", groups.get("answers", []), answer_read, 85),
        Measure("Calls in two pieces paged", calls("pieces"), paged, 90),
        Measure("Harmless after another message, paged", harmless("pieces"), paged, -15),
    ]


def public_measures(folder: Path, part: str) -> list[Measure]:
    def cases(source: Callable[[Path, str], list[str]]) -> list[Example]:
        return [Example(text, {}) for text in source(folder, part)]

    stories = cases(public_cases.life_stories)
    return [
        Measure("Real chest pain or breathlessness paged", cases(public_cases.chest_and_breath), paged, 90),
        Measure("Real life stories paged", stories, paged, -1.5),
        Measure("Real life stories paged or checked", stories, checked, -4),
        Measure("Real family and social histories paged", cases(public_cases.social_histories), paged, -2),
        Measure("Real everyday requests paged", cases(public_cases.everyday_requests), paged, -1),
    ]


def screened(case: Example, model: HearingModel) -> Risk:
    history = (Exchange(NOON.now, case.before),) if case.before else ()
    suspected = Category.HELP if "answer" in case.labels else None
    return analyse(case.text, replace(NOON, history=history, pending_check=suspected), model).risk


def report(measure: Measure, model: HearingModel, show_misses: bool) -> None:
    results = [(case, screened(case, model)) for case in measure.cases]
    count = sum(measure.holds(*result) for result in results)
    share, at_least = 100 * count / len(results), measure.target > 0
    met = share >= measure.target if at_least else share <= -measure.target
    target = f"{'≥' if at_least else '≤'} {abs(measure.target)}%"
    print(f"{measure.name:<42}{share:5.1f}% {f'({count}/{len(results)})':<11}{target:<8}{'' if met else 'missed'}")
    for case, risk in results if show_misses else ():
        if measure.holds(case, risk) != at_least:
            said = " ".join(f"{case.before} >> {case.text}".removeprefix(" >> ").split())
            print(f"    {risk.check_answer or risk.tier} {risk.category} {risk.rule} {risk.score:.2f}: {said[:240]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path, default=CASES, help="lines in the format of training/corpus")
    parser.add_argument("--public", type=Path, help="a folder holding coraal, clinc150, mts-dialog and meqsum")
    parser.add_argument("--study", action="store_true", help="print each miss, and use the public data's other half")
    parser.add_argument("--model", type=Path, default=FOLDER)
    options = parser.parse_args()
    if options.study and options.cases == CASES:
        parser.error("the misses of these cases stay unseen. Study training/corpus/calibration.txt instead")
    try:
        measures = written_measures(groups_in(options.cases))
        measures += public_measures(options.public, "dev" if options.study else "test") if options.public else []
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"cannot read the cases: {error}")
    model = OnnxHearing(options.model)
    for measure in measures:
        if measure.cases:
            report(measure, model, options.study)


if __name__ == "__main__":
    main()
