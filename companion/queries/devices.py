from companion import credentials
from companion.models import Device

COOKIE = "clara_device"


def device_for(token: str | None) -> Device | None:
    if not token:
        return None
    paired = Device.objects.filter(token_digest=credentials.digest(token), revoked_at=None)
    return paired.select_related("resident__unit").first()
