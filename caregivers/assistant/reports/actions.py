"""Asking for a report, and what people do with one: cancel, edit, sign, read."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from caregivers import access, audit
from caregivers.assistant.ask.queries import Reader
from caregivers.assistant.models.reports import Report
from caregivers.assistant.reports.core import artifacts, charter, editing, judge, process
from caregivers.assistant.reports.core.artifacts import Kind, Request, Work
from caregivers.assistant.reports.core.phrases import TOPICS, holds
from caregivers.assistant.reports.core.privacy import FamilyScreen
from caregivers.assistant.reports.home_records import HomeRecords
from caregivers.assistant.reports.queries import directory_for
from caregivers.models import AuditEntry, User
from companion.core.text.plain import storable
from companion.models import Home

MOST_AT_ONCE = 10
State = Report.State


class ReportRefusal(Exception):
    """The message is for the member of staff who tried."""


def request_report(*, request: Request, author: Reader) -> Report:
    """Frames the charter at once, so that questions come back without waiting. Raises BadRequest."""
    if author and Report.objects.filter(author=author, state=State.WRITING).count() >= MOST_AT_ONCE:
        raise charter.BadRequest(f"You have {MOST_AT_ONCE} reports being written. Wait for one, or cancel one.")
    now, request = timezone.now(), replace(request, text=storable(request.text).strip())
    framed = charter.frame(request, directory_for(author, now), now, Home.load().time_zone)
    people = [person.id for person in framed.people]
    # A lead's request may itself tell of a disclosure.
    restricted = bool(
        author and access.handles_safeguarding(author) and holds(request.text, TOPICS["safeguarding"].asks)
    )
    with transaction.atomic():
        report = Report.objects.create(
            author=author,
            title=framed.title[:200],
            kind=framed.kind.value,
            restricted=restricted,
            resident_id=people[0] if len(people) == 1 else None,
            state=State.ASKING if framed.questions else State.WRITING,
            work=artifacts.dump(process.begin(Work(framed))),
        )
        report.residents.set(people)
        note_in_audit(report, author, AuditEntry.Kind.CHANGE, "report asked for")
    return report


@transaction.atomic
def answer_questions(*, report: Report, author: User, text: str, resident: int | None, unit: str) -> Report:
    """The answered request takes the place of the one that was unclear."""
    if report.state != State.ASKING:
        raise ReportRefusal("This report has no questions to answer.")
    asked = artifacts.load(report.work).charter.request
    answered = replace(asked, text=text or asked.text, resident=resident or asked.resident, unit=unit or asked.unit)
    report.delete()
    return request_report(request=answered, author=author)


@transaction.atomic
def cancel(*, report: Report, actor: Reader) -> None:
    """Stops the writing, or withdraws a draft. What had been gathered is thrown away."""
    work = artifacts.dump(Work(artifacts.load(report.work).charter))
    if actor and actor != report.author and not actor.is_senior:
        raise ReportRefusal("Only its author or a senior colleague can cancel a report.")
    open_ones = Report.objects.filter(pk=report.pk, state__in=(State.WRITING, State.ASKING, State.DRAFT))
    if not open_ones.update(state=State.CANCELLED, work=work, version=F("version") + 1):
        raise ReportRefusal("This report can no longer be cancelled.")
    note_in_audit(report, actor, AuditEntry.Kind.CHANGE, "report cancelled")


@transaction.atomic
def edit(*, report: Report, actor: User, version: int, texts: Mapping[str, str], addition: str = "") -> None:
    work, addition = artifacts.load(report.work), storable(addition).strip()
    texts = {key: storable(text) for key, text in texts.items()}
    if unknown := texts.keys() - {claim.key for claim in work.claims}:
        raise ReportRefusal(f"This report has no sentence with the key {min(unknown)[:20]!r}.")
    if work.charter.kind is Kind.FAMILY:
        screen = FamilyScreen(work.charter, HomeRecords(work.charter, actor))
        before = {claim.key: claim.text.split() for claim in work.claims}
        for key, text in [*editing.changes(work, texts).items(), ("", addition)]:
            # Only the new words, since a carer whom the draft names may share a resident's name.
            if screen.names_someone(" ".join(word for word in text.split() if word not in before.get(key, ()))):
                raise ReportRefusal("A family update cannot name another resident.")
    edited = editing.edit(work, texts, addition, str(actor))
    if not edited.claims:
        raise ReportRefusal("That would leave the report empty. To withdraw it, discard the draft.")
    _change_draft(report, version, work=artifacts.dump(edited))
    note_in_audit(report, actor, AuditEntry.Kind.CHANGE, "report edited")


@transaction.atomic
def sign(*, report: Report, actor: User, version: int) -> None:
    """`version` is the one that they read."""
    work = artifacts.load(report.work)
    if work.charter.kind is Kind.FAMILY and report.state == State.DRAFT:
        _check_still_for_family(work, actor)
    _change_draft(report, version, state=State.SIGNED, signed_by=actor, signed_at=timezone.now())
    note_in_audit(report, actor, AuditEntry.Kind.CHANGE, "report signed")


def _check_still_for_family(work: Work, actor: User) -> None:
    """A note can lose its mark after the draft is written, and an earlier release drafted from unmarked ones."""
    unfit = {fault.at for fault in judge.unsound_claims(work, HomeRecords(work.charter, actor))}
    if claim := next((claim for claim in work.claims if claim.key in unfit), None):
        raise ReportRefusal(
            f"The sentence that begins “{claim.text[:40]}” rests on a record that has changed or is not marked for "
            "the family. Take it out, or ask for a new update."
        )


def note_in_audit(report: Report, actor: Reader, kind: str, what: str) -> None:
    """An entry for each resident in it."""
    residents: list[int | None] = [*report.residents.values_list("pk", flat=True)] or [None]
    name, what = str(actor or audit.CONSOLE), f"{what} (number {report.pk})"
    AuditEntry.objects.bulk_create(
        AuditEntry(actor=actor, actor_name=name, kind=kind, what=what, resident_id=pk) for pk in residents
    )


def _change_draft(report: Report, version: int, **changes: Any) -> None:
    draft = Report.objects.filter(pk=report.pk, state=State.DRAFT)
    if not draft.filter(version=version).update(version=version + 1, **changes):
        if draft.exists():
            raise ReportRefusal("Someone changed this draft after you opened it. Read it again first.")
        raise ReportRefusal("Only a draft can be edited or signed. A signed report is fixed.")
