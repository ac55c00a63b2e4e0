"""What merging two records of one person would make of them."""

from copy import copy
from typing import Any

from caregivers import access
from caregivers.models import User
from caregivers.records.erasure.queries import is_being_erased
from companion.core.tiers import SAFEGUARDING
from companion.models import Resident

Consent, Presence = Resident.Consent, Resident.Presence

_MOST_CAUTIOUS_FIRST = [Consent.REFUSED, Consent.NOT_RECORDED, Consent.TO_REVIEW, Consent.BEST_INTERESTS, Consent.GIVEN]
_CONSENT_FIELDS = ("consent", "consent_note", "consent_recorded_by_id", "consent_recorded_at")
_NEEDS_BOTH = ("outside_model_consent", "hands_free")


def obstacle(kept: Resident, dropped: Resident) -> str:
    """Why the two cannot be merged now, if there is a reason."""
    if is_being_erased(kept) or is_being_erased(dropped):
        return "One of these records is partly erased, so it cannot be merged."
    if (kept.presence == Presence.DIED) != (dropped.presence == Presence.DIED):
        return "Only one of these records says that they have died. Correct that first, under “Leaving and data”."
    return ""


def merged_profile(kept: Resident, dropped: Resident) -> Resident:
    """Not saved. The kept record's values stand, and the other's fill whatever nobody has set in it.

    So a pause, a legal hold or poor hearing in either record is in the result.
    """
    merged = copy(kept)
    for field in Resident._meta.concrete_fields:
        if getattr(kept, field.attname) == field.get_default():
            setattr(merged, field.attname, getattr(dropped, field.attname))
    cautious = min(kept, dropped, key=lambda record: _MOST_CAUTIOUS_FIRST.index(Consent(record.consent)))
    for name in _CONSENT_FIELDS:
        setattr(merged, name, getattr(cautious, name))
    for name in _NEEDS_BOTH:
        setattr(merged, name, getattr(kept, name) and getattr(dropped, name))
    # Someone who lives here by either record must keep a Help button that works, and calls that name the right room.
    current = dropped if dropped.presence == Presence.HERE != kept.presence else kept
    merged.presence, merged.left_at = current.presence, current.left_at
    merged.room, merged.unit_id = current.room or merged.room, current.unit_id or merged.unit_id
    # A value that came from the other record's roster is no staff edit, so the next roster may change it.
    merged.imported = dropped.imported | kept.imported
    return merged


def holdings(resident: Resident, user: User) -> dict[str, Any]:
    """Counts of the main things in a record, as far as this person may know of them."""
    calls = resident.alerts.filter(resolved_at=None)
    if not access.handles_safeguarding(user):
        calls = calls.exclude(category__in=[category.value for category in SAFEGUARDING])
    return {
        "Open calls": calls.count(),
        "Tablets": resident.devices.filter(revoked_at=None).count(),
        "Lines of conversation": access.turns_for(user).filter(resident=resident).count(),
        "Notes": resident.notes.count(),
        "Key people": resident.key_people.count(),
        "Answers and memories": resident.answers.count() + resident.memories.count(),
    }
