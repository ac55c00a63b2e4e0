"""Whether a home may be restored into."""

import time
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone

from caregivers.alerts.jobs import HEARTBEAT_EVERY
from caregivers.models import User
from clara_site.backup.errors import Refused
from companion.models import Home, Resident

# A heartbeat, with time for the round that writes it.
SILENT_FOR = HEARTBEAT_EVERY + timedelta(seconds=4)


def has_people() -> bool:
    """Reads no column but the key, because the home may be of any release, or not set up at all."""
    tables = connection.introspection.table_names()
    return any(model._meta.db_table in tables and model.objects.exists() for model in (User, Resident))


def require_empty() -> None:
    if has_people():
        where = settings.CLARA_DATA_DIR if connection.vendor == "sqlite" else "DATABASE_URL"
        raise Refused(f"The home at {where} is not empty: it already has users or residents. Restore into a new one.")


def require_stopped() -> None:
    """A server would go on with the old secret key and bank. Its heartbeat shows it, on any machine."""
    if (last := _heartbeat()) is None:
        return
    # A server that has just stopped leaves a recent beat too, so wait to see whether another follows.
    give_up = time.monotonic() + min(last + SILENT_FOR - timezone.now(), SILENT_FOR).total_seconds()
    while time.monotonic() < give_up:
        time.sleep(0.2)
        if _heartbeat() != last:
            raise Refused("Clara is running on this home. Stop it, restore, then start it again.")


def _heartbeat() -> datetime | None:
    if Home._meta.db_table not in connection.introspection.table_names():
        return None
    return Home.objects.values_list("escalation_ran_at", flat=True).first()
