from datetime import timedelta

from django.utils import timezone

from caregivers.assistant.models.reports import Report
from caregivers.assistant.reports.core import artifacts, charter
from caregivers.assistant.reports.core.artifacts import (
    Claim,
    Evidence,
    Outcome,
    Person,
    Request,
    Section,
    Source,
    Stage,
)
from caregivers.assistant.reports.jobs import write_now
from companion.alerts import actions
from tests.factories import TurnFactory, call_for_help


def ago(**length):
    return timezone.now() - timedelta(**length)


def written(text, author=None, **details):
    """The stored report, and its stages' artifacts."""
    report = write_now(Request(text, **details), author)
    assert report.state != "failed", report.failure
    return report, artifacts.load(report.work)


def prose(work):
    return " ".join(claim.text for claim in work.claims)


def closed_alert(resident, actor, category, text, at, *, wait=30, outcome="nurse", note=""):
    alert = call_for_help(resident, category, text, now=at)
    actions.acknowledge(alert=alert, actor=actor, now=at + timedelta(seconds=wait))
    return actions.resolve(alert=alert, actor=actor, outcome=outcome, note=note, now=at + timedelta(minutes=15))


def exchange(resident, text, at, subtype="", **details):
    turn = TurnFactory(resident=resident, text=text, at=at, **details)
    alike = {"resident": resident, "conversation": turn.conversation, "at": at, "subtype": subtype}
    TurnFactory(speaker="clara", reply_to=turn, text="You slept well and had no pain.", **alike)
    return turn


def stored_report(resident, marker, restricted=False):
    """A draft with the marker in every text, made without running the stages."""
    people = charter.Directory([Person(resident.pk, marker, marker)])
    framed = charter.frame(Request(f"care plan review for {marker}"), people, timezone.now(), "UTC")
    claim = Claim("1.1", marker, "Findings", (Evidence("query:count-1", marker, (0, len(marker)), "Counted"),))
    work = artifacts.Work(
        framed,
        Stage.DONE,
        sources={"query:count-1": Source("query:count-1", marker, f"{marker}: 1")},
        sections=(Section("Findings", (claim,)),),
        outcome=Outcome.PUBLISH,
    )
    details = {"title": marker, "state": "draft", "restricted": restricted, "work": artifacts.dump(work)}
    report = Report.objects.create(resident=resident, **details)
    report.residents.add(resident)
    return report
