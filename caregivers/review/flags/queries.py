"""The flags that one member of staff may read."""

from django.db.models import QuerySet

from caregivers import access
from caregivers.models import User
from caregivers.models.flags import Flag


def flags_for(user: User) -> QuerySet[Flag]:
    return Flag.objects.filter(access.has_readable_turn(user))
