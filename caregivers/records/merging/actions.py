"""Making one record of two that are the same person."""

import json
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import F, Value
from django.db.models.functions import Replace
from django.urls import reverse

from caregivers import audit
from caregivers.admissions.roster.identity import IDENTIFYING
from caregivers.assistant.models.reports import Report
from caregivers.models import User
from caregivers.models.admission import FormerRecord
from caregivers.models.screening import BaselineChange
from caregivers.models.submissions import UnsavedForm
from caregivers.records.merging.queries import merged_profile, obstacle
from caregivers.records.merging.rows import MergeRefusal, join_rows
from caregivers.records.merging.rules import RULES
from companion.models import Resident
from companion.runtime import nudges
from moderator.models import Circle, ComfortFeedback, Line


@transaction.atomic
def merge_residents(*, kept: Resident, dropped: Resident, actor: User) -> None:
    """Everything of `dropped` becomes `kept`'s. Its id and its profile are kept as a former record."""
    locked = Resident.objects.select_for_update().filter(pk__in=[kept.pk, dropped.pk]).order_by("pk").in_bulk()
    if len(locked) != 2:
        raise MergeRefusal("One of these records has just been merged or erased.")
    kept, dropped = locked[kept.pk], locked[dropped.pk]
    if reason := obstacle(kept, dropped):
        raise MergeRefusal(reason)
    merged = merged_profile(kept, dropped)
    former, judgements = _keep_former_record(dropped), _judgements_of(kept, dropped)
    if merged.left_at and dropped.left_at:
        # Undoing a leaving restores the tablets that were revoked at its very moment.
        dropped.devices.filter(revoked_at=dropped.left_at).update(revoked_at=merged.left_at)
    _renumber_in_circles(dropped.pk, kept.pk)
    _renumber_in_reports(dropped.pk, kept.pk)
    _renumber_in_unsaved_forms(dropped.pk, kept.pk)
    join_rows(kept, dropped, RULES)
    joined = _judgements_of(kept)
    if set_aside := [row for key, row in judgements.items() if key not in joined]:
        former.details["set_aside"] = set_aside
        former.save(update_fields=["details"])
    if (merged.consent, merged.consent_note) != (kept.consent, kept.consent_note):
        # The kept record's own decision, and its note, give way to the more cautious one.
        _keep_former_record(kept)
    merged.save()
    consent = (
        f"consent: {merged.get_consent_display()}; outside model: {'yes' if merged.outside_model_consent else 'no'}"
    )
    audit.changed(actor, f"merged resident number {dropped.pk} into this record; {consent}", merged)
    for resident in (kept, dropped):
        nudges.alert_changed(resident.pk)


def _judgements_of(*residents: Resident) -> dict[tuple[str, int], dict[str, Any]]:
    """Flags of a change, and verdicts on comfort topics. Where both records have the same one, only one can stand."""
    flags = BaselineChange.objects.filter(resident__in=residents).select_related("seen_by")
    verdicts = ComfortFeedback.objects.filter(member__resident__in=residents).select_related("given_by")
    found: dict[tuple[str, int], dict[str, Any]] = {}
    for flag in flags:
        seen = {"seen_by": str(flag.seen_by or ""), "seen_at": str(flag.seen_at or "")}
        found["flag", flag.pk] = {"flag": flag.summary, "noticed_at": str(flag.noticed_at), **seen}
    for verdict in verdicts:
        given = {"given_by": str(verdict.given_by or ""), "given_at": str(verdict.given_at)}
        found["verdict", verdict.pk] = {"comfort_topic": verdict.topic, "helped": verdict.helped, **given}
    return found


def _keep_former_record(resident: Resident) -> FormerRecord:
    fields = [field for field in Resident._meta.concrete_fields if field.name != "imported"]
    values = {field.name: getattr(resident, field.name) for field in fields}
    values |= {field.name: str(values[field.name] or "") for field in fields if field.is_relation}
    profile = json.loads(json.dumps(values, cls=DjangoJSONEncoder))
    former = FormerRecord.objects.create(resident=resident, record_id=resident.record_id, details=profile)
    # Staff may have corrected the id or the name by hand, while the roster still has its own.
    if any(resident.imported.get(name, profile[name]) != profile[name] for name in ("record_id", *IDENTIFYING)):
        as_listed = profile | resident.imported
        FormerRecord.objects.create(resident=resident, record_id=as_listed["record_id"], details=as_listed)
    return former


def _renumber_in_circles(old: int, new: int) -> None:
    """The moderator's notes name a member by the resident's number, written as text."""

    def renumbered(key: str) -> str:
        return str(new) if key == str(old) else key

    circles = Circle.objects.filter(members__resident=old)
    for pk, move in Line.objects.filter(circle__in=circles, move__has_key="addressee").values_list("pk", "move"):
        if move is None:
            continue
        hooks = [[renumbered(key), phrase] for key, phrase in move["hooks_used"]]
        changed = move | {"addressee": renumbered(move["addressee"]), "hooks_used": hooks}
        if changed != move:
            Line.objects.filter(pk=pk).update(move=changed)
    for circle in circles.filter(ended_at=None):
        request = {name: renumbered(value) for name, value in circle.request.items()}
        Circle.objects.filter(pk=circle.pk).update(request=request, version=F("version") + 1)


def _renumber_in_reports(old: int, new: int) -> None:
    """A report's workings say by number whom each part is about, and an erasure finds their part by it."""
    for pk, work in list(Report.objects.filter(residents=old).values_list("pk", "work")):
        charter = work.get("charter", {})
        for person in charter.get("people", []):
            if person["id"] == old:
                person["id"] = new
        if charter.get("request", {}).get("resident") == old:
            charter["request"]["resident"] = new
        Report.objects.filter(pk=pk).update(work=work, version=F("version") + 1)


def _renumber_in_unsaved_forms(old: int, new: int) -> None:
    before, after = (Value(reverse("resident", args=[pk])) for pk in (old, new))
    UnsavedForm.objects.filter(resident_number=old).update(
        resident_number=new, page=Replace("page", before, after), action=Replace("action", before, after)
    )
