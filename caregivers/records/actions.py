"""Going to hospital, discharge and death; and legal holds."""

from django.db import transaction
from django.utils import timezone

from caregivers import audit
from caregivers.models import User
from companion.models import Resident
from companion.runtime import nudges
from companion.signals import resident_left


@transaction.atomic
def record_leaving(*, resident: Resident, presence: str, actor: User) -> None:
    """Open alerts and unanswered checks are left to run: only a person may close one."""
    if Resident.Presence(presence) == Resident.Presence.HERE:
        raise ValueError("Use record_return for someone who is back.")
    current = Resident.objects.select_for_update().get(pk=resident.pk)
    resident.presence, resident.left_at = presence, current.left_at or timezone.now()
    resident.save(update_fields=["presence", "left_at"])
    # Sharing the moment of leaving is what marks a device as one to restore.
    resident.devices.filter(revoked_at=None).update(revoked_at=resident.left_at, revoked_by=actor)
    resident.pairing_codes.all().delete()
    audit.changed(actor, f"presence: {resident.get_presence_display().lower()}", resident)
    resident_left.send(sender=Resident, resident=resident, actor=actor)
    nudges.alert_changed(resident.pk)


@transaction.atomic
def record_return(*, resident: Resident, actor: User) -> int:
    """Undoes a leaving, and returns how many devices work again."""
    current = Resident.objects.select_for_update().get(pk=resident.pk)
    if current.presence == Resident.Presence.HERE:
        return 0
    revoked = resident.devices.exclude(revoked_at=None).filter(revoked_at=current.left_at)
    restored = revoked.update(revoked_at=None, revoked_by=None)
    resident.presence, resident.left_at = Resident.Presence.HERE, None
    resident.save(update_fields=["presence", "left_at"])
    audit.changed(actor, "presence: living here", resident)
    nudges.alert_changed(resident.pk)
    return restored


@transaction.atomic
def set_legal_hold(*, resident: Resident, held: bool, actor: User) -> None:
    resident.legal_hold = held
    resident.save(update_fields=["legal_hold"])
    audit.changed(actor, "legal hold placed" if held else "legal hold lifted", resident)
