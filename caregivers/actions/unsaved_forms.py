"""Keeping what someone typed when it could not be saved, until they save it, discard it or it expires."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from caregivers.models import User
from caregivers.models.submissions import UnsavedForm
from caregivers.queries.unsaved_forms import KEPT_FOR
from companion.models import Resident

MOST_KEPT = 10


@transaction.atomic
def keep_unsaved(*, form: UnsavedForm) -> bool:
    """Nothing is kept for a closed account, or about a resident who has been erased."""
    if not User.objects.filter(pk=form.author_id, is_active=True).exists():
        return False
    if form.resident_number is not None and not Resident.objects.filter(pk=form.resident_number).exists():
        return False
    theirs = UnsavedForm.objects.filter(author_id=form.author_id)
    theirs.filter(nonce=form.nonce, action=form.action).delete()
    form.kept_at = timezone.now()
    form.save()
    theirs.filter(pk__in=list(theirs.values_list("pk", flat=True)[MOST_KEPT:])).delete()
    return True


def discard_superseded(*, by: UnsavedForm, restored: str) -> None:
    """Drops the kept form that `by` was filled in from, and any other whose words it repeats."""
    for kept in UnsavedForm.objects.filter(author_id=by.author_id, action=by.action).exclude(pk=by.pk):
        if str(kept.pk) == restored or (kept.words and set(kept.words) <= set(by.words)):
            kept.delete()


def discard_expired_forms(*, now: datetime) -> None:
    UnsavedForm.objects.filter(kept_at__lte=now - KEPT_FOR).delete()
