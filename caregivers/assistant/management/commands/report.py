from typing import Any

from django.core.management import CommandError, CommandParser

from caregivers.assistant.models.reports import Report
from caregivers.assistant.reports.actions import note_in_audit
from caregivers.assistant.reports.core import artifacts, composition
from caregivers.assistant.reports.core.charter import BadRequest
from caregivers.assistant.reports.jobs import write_now
from caregivers.models import AuditEntry
from companion.management.base import HomeCommand, resident_named


class Command(HomeCommand):
    help = "Writes a report and waits for it. It sees the whole home, but no safeguarding matter."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("request", help='such as "handover for Garden" or "how has Margaret been sleeping?"')
        parser.add_argument("--resident", metavar="RECORD_ID")
        parser.add_argument("--days", type=int, metavar="N", help="how far back to look, from 1 to 366")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        resident = resident_named(options["resident"]).pk if options["resident"] is not None else None
        try:
            report = write_now(artifacts.Request(options["request"], resident=resident, days=options["days"]))
        except BadRequest as refusal:
            raise CommandError(str(refusal)) from None
        if report.state in (Report.State.FAILED, Report.State.CANCELLED, Report.State.WRITING):
            raise CommandError(report.failure or "The report was cancelled, or taken over by the server.")
        note_in_audit(report, None, AuditEntry.Kind.READ, "report")
        work = artifacts.load(report.work)
        self.emit({**composition.as_json(work), "id": report.pk} if options["json"] else composition.as_text(work))
