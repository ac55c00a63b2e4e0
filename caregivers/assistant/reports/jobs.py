"""Writing reports on a thread of their own, so that no alert or reply waits for one."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from django.db import Error, connection, transaction

from caregivers.assistant.ask.queries import Reader
from caregivers.assistant.models.reports import Report
from caregivers.assistant.reports.actions import cancel, request_report
from caregivers.assistant.reports.core.artifacts import Request
from caregivers.assistant.reports.stages import claim, write_stage

_writer = ThreadPoolExecutor(1, "clara-reports")


async def write_reports() -> None:
    while await asyncio.get_running_loop().run_in_executor(_writer, write_a_stage):
        pass


def write_a_stage() -> bool:
    """False when there was nothing to do."""
    try:
        report = claim()
        if report:
            write_stage(report)
    except Error:
        connection.close()
        raise
    return report is not None


def write_now(request: Request, author: Reader = None) -> Report:
    """For a caller who waits. The lease is held from the start, so that a running server leaves it alone."""
    with transaction.atomic():
        report = request_report(request=request, author=author)
        held = claim(report.pk)
    try:
        while held and write_stage(held, keep=True):
            pass
    except KeyboardInterrupt:
        cancel(report=report, actor=author)
        raise
    return Report.objects.filter(pk=report.pk).first() or report
