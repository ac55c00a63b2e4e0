"""Making sure that a form which is sent twice is acted on once, even if both requests arrive together."""

from datetime import datetime, timedelta
from time import sleep

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from caregivers.models.submissions import Submission

REMEMBERED_FOR = timedelta(days=7)
# A request that has not finished in this time is taken to have died with its process.
ABANDONED_AFTER = timedelta(seconds=60)
POLL_SECONDS = 0.05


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
