"""Acting once on a form that is sent twice, and keeping what was typed into one that could not be saved."""

from datetime import datetime, timedelta
from time import sleep

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from caregivers.models import User
from caregivers.models.submissions import Submission, UnsavedForm
from caregivers.portal.submissions.queries import KEPT_FOR
from companion.models import Resident

REMEMBERED_FOR = timedelta(days=7)
# A request that has not finished in this time is taken to have died with its process.
ABANDONED_AFTER = timedelta(seconds=60)
POLL_SECONDS = 0.05

MOST_KEPT = 10


def claim(*, digest: str, editing: str | None) -> Submission:
    """Waits for any request with the same digest, or that is editing the same address.

    If the result has a destination, the form has already been acted on. Otherwise the caller must `finish` it.
    """
    rivals = Submission.objects.filter(Q(digest=digest) | Q(editing=editing) if editing else Q(digest=digest))
    while True:
        if done := find_done(digest=digest):
            return done
        if rival := rivals.filter(destination="").first():
            # A start in the future means that the clock has been put back since.
            if abs(timezone.now() - rival.started_at) > ABANDONED_AFTER:
                rivals.filter(pk=rival.pk, destination="").delete()
            sleep(POLL_SECONDS)
            continue
        try:
            with transaction.atomic():
                return Submission.objects.create(digest=digest, editing=editing)
        except IntegrityError:
            continue


def find_done(*, digest: str) -> Submission | None:
    return Submission.objects.filter(digest=digest).exclude(destination="").first()


def finish(*, submission: Submission, destination: str | None) -> None:
    """With no destination the form was refused, and may be sent again."""
    row = Submission.objects.filter(pk=submission.pk)
    if destination:
        # A query may hold a name that was searched for.
        row.update(destination=destination.partition("?")[0], editing=None)
    else:
        row.delete()


def forget_old_submissions(*, now: datetime) -> None:
    Submission.objects.filter(started_at__lt=now - REMEMBERED_FOR).delete()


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
