from django.db.models import F, Q, QuerySet

from companion import credentials
from companion.models import Device, Resident
from companion.models.prepared import Prepared, Slot

COOKIE = "clara_device"

_paired = Prepared(lambda: Resident.objects.filter(devices=Slot("device"), devices__revoked_at=None).order_by())


def device_for(token: str | None) -> Device | None:
    if not token:
        return None
    paired = Device.objects.filter(token_digest=credentials.digest(token), revoked_at=None)
    return paired.select_related("resident__unit").first()


def held_devices() -> QuerySet[Device]:
    """Those that work, and those that are paused while their resident is away and will work again on their return."""
    return Device.objects.filter(Q(revoked_at=None) | Q(revoked_at=F("resident__left_at")))


def resident_at(device_id: int) -> Resident | None:
    """None once the device has been revoked."""
    resident: Resident | None = _paired.first(device=device_id)
    return resident
