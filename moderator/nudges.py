from companion.runtime import nudges
from moderator.models import Circle


def circle_group(circle_id: int) -> str:
    return f"circle.{circle_id}"


def circle_changed(circle: Circle) -> None:
    nudges.nudge(circle_group(circle.pk))
    if not circle.shared_screen:
        for resident_id in circle.members.values_list("resident_id", flat=True):
            nudges.nudge(nudges.resident_group(resident_id))
