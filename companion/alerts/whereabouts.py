"""Where to send staff when a call comes from a resident's own tablet."""

from django.dispatch import Signal

from companion.alerts.actions import OWN_ROOM, Origin
from companion.models import Resident

# Sent with `resident`. A receiver that knows of somewhere else that they may be, such as a circle, returns its name.
resident_sought = Signal()


def whereabouts(resident: Resident) -> Origin:
    """Their tablet may be with them in a circle, or they may have slipped back to it. Staff are told both places."""
    places = [place for _, place in resident_sought.send(sender=Resident, resident=resident) if place]
    return Origin(f"{places[0]}, or else {resident.place}"[:120]) if places else OWN_ROOM
