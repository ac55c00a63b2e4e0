"""Writing a report a stage at a time. Each stage is claimed with a lease and stored, so any worker can go on."""

import logging
from datetime import timedelta

from django.db import OperationalError
from django.db.models import Q
from django.utils import timezone

from caregivers.assistant.models.reports import Report
from caregivers.assistant.reports.core import artifacts, process
from caregivers.assistant.reports.core.artifacts import Outcome, Stage, Work
from caregivers.assistant.reports.core.charter import BadRequest
from caregivers.assistant.reports.core.claude import DEADLINE_SECONDS
from caregivers.assistant.reports.home_records import HomeRecords
from caregivers.assistant.reports.queries import may_still_write
from companion.core.ports import LanguageModel
from companion.models import Turn
from companion.runtime import configured

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=DEADLINE_SECONDS + 20)
State = Report.State


def claim(pk: int | None = None) -> Report | None:
    """The report that has waited longest for its next stage, so that a long one holds up no other."""
    now = timezone.now()
    free = Report.objects.filter(Q(held_until=None) | Q(held_until__lte=now), state=State.WRITING)
    waiting = (free.filter(pk=pk) if pk else free).values_list("pk", "version", "held_until", "created_at")
    for key, version, *_ in sorted(waiting, key=lambda row: row[2] or row[3]):
        if free.filter(pk=key, version=version).update(held_until=now + LEASE, version=version + 1):
            return Report.objects.select_related("author").filter(pk=key, version=version + 1).first()
    return None


def write_stage(report: Report, *, keep: bool = False) -> bool:
    """Does the claimed report's next stage, and says whether more remain. With `keep`, the lease is renewed."""
    mine = Report.objects.filter(pk=report.pk, version=report.version, state=State.WRITING)
    try:
        work = _next(report)
    except OperationalError:
        # The database is busy or away. The lease runs out, and the stage is tried again.
        raise
    except Exception as error:
        known = isinstance(error, BadRequest)
        if not known:
            # Its message could quote a resident.
            logger.error("Report %s failed with %s", report.pk, type(error).__name__)
        mine.update(state=State.FAILED, failure=str(error) if known else "Something went wrong. Ask for it again.")
        return False
    report.work, report.version = artifacts.dump(work), report.version + 1
    report.restricted = report.restricted or _holds_restricted_words(work)
    stored = mine.update(
        work=report.work,
        version=report.version,
        restricted=report.restricted,
        state=_state_of(work),
        held_until=timezone.now() + LEASE * keep,
    )
    return bool(stored) and work.stage is not Stage.DONE


def _holds_restricted_words(work: Work) -> bool:
    """A message may have been restricted since the stage read it."""
    turns = [source.removeprefix("turn:") for source in work.sources if source.startswith("turn:")]
    marked = any(source.restricted for source in work.sources.values())
    return marked or Turn.objects.filter(pk__in=turns, restricted=True).exists()


def _next(report: Report) -> Work:
    if not may_still_write(report):
        raise BadRequest("Its author can no longer see everything in it.")
    work = artifacts.load(report.work)
    return process.advance(work, HomeRecords(work.charter, report.author), _model_for(report))


def _model_for(report: Report) -> LanguageModel | None:
    """Asked at every stage, since consent can be withdrawn."""
    model = configured.staff_model()
    return model if model and configured.may_send_words_of(report.residents.all()) else None


def _state_of(work: Work) -> str:
    if work.stage is not Stage.DONE:
        return State.WRITING
    return State.UNSUPPORTED if work.outcome is Outcome.INSUFFICIENT else State.DRAFT
