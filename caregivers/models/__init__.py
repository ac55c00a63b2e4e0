from caregivers.models.channels import Channel, Delivery
from caregivers.models.staff import ApiToken, Role, Station, User

__all__ = ["ApiToken", "Channel", "Delivery", "Role", "Station", "User"]
