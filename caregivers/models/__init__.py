from caregivers.models import admission, deletion, flags, screening, submissions  # noqa: F401 - registers their tables
from caregivers.models.audit import AuditEntry
from caregivers.models.channels import Channel, Delivery
from caregivers.models.staff import ApiToken, Role, Station, User

__all__ = ["ApiToken", "AuditEntry", "Channel", "Delivery", "Role", "Station", "User"]
