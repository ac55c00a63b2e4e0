from typing import Any

from django.core.management import CommandError, CommandParser

from caregivers import audit
from caregivers.models import AuditEntry
from caregivers.review.cases.queries import Case, cases_among, run_cases
from companion.management.base import HomeCommand
from companion.models import Turn
from companion.runtime import configured


class Command(HomeCommand):
    help = "Run today's risk screen on the home's false alarms and missed calls. Fails if any case does."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--words", action="store_true", help="print what was said, unless it is restricted")

    def handle(self, *args: Any, **options: Any) -> None:
        if not configured.hearing_works():
            self.stderr.write(configured.WEAKENED)
        cases = run_cases(list(cases_among(Turn.objects.all())))
        if options["words"]:
            for resident in {case.turn.resident for case in cases}:
                audit.record(actor=audit.CONSOLE, kind=AuditEntry.Kind.EXPORT, what="test cases", resident=resident)
        for case in cases:
            row = _row(case, options["words"])
            self.emit(row if options["json"] else _line(row))
        if failed := sum(not case.passes for case in cases):
            raise CommandError(f"The screen fails {failed} of {len(cases)}.")
        if not options["json"]:
            self.emit(
                f"The screen passes all {len(cases)}." if cases else "No false alarm or missed call is marked yet."
            )


def _row(case: Case, with_words: bool) -> dict[str, Any]:
    return {
        "turn": case.turn.pk,
        "kind": "missed" if case.expected else "false_alarm",
        "expected": case.expected.tier.value if case.expected else "none",
        "tier": case.today.tier.value,
        "passes": case.passes,
        "text": case.turn.text if with_words and not case.turn.restricted else None,
    }


def _line(row: dict[str, Any]) -> str:
    line = f"{'pass' if row['passes'] else 'FAIL'}  turn {row['turn']}: should be {row['expected']}, is {row['tier']}"
    return f"{line}  {row['text']!r}" if row["text"] else line
