"""Which turns count as a resident's own words."""

from django.db.models import Q

from companion.models import Turn

# A turn with no layer in its trace compares as unknown, not as different.
SPOKEN = Q(speaker=Turn.Speaker.RESIDENT) & (Q(trace__layer__isnull=True) | ~Q(trace__layer="button"))
