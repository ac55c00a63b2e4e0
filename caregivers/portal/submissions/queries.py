"""The forms that someone typed and could not save."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from caregivers import access
from caregivers.models import User
from caregivers.models.submissions import UnsavedForm

# Long enough to be found on the next shift after a weekend off.
KEPT_FOR = timedelta(days=3)


def unsaved_forms_of(user: User) -> QuerySet[UnsavedForm]:
    """A form about a resident is offered only while its author may still see that resident."""
    in_scope = Q(resident_number=None) | Q(resident_number__in=access.residents_for(user).values("pk"))
    return UnsavedForm.objects.filter(in_scope, author=user, kept_at__gt=timezone.now() - KEPT_FOR)
