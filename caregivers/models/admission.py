"""A roster on its way in, and what Clara remembers so that the next one is read rightly."""

from django.db import models
from django.utils import timezone

from caregivers.models.staff import User
from companion.models import Resident, Unit


class RosterUpload(models.Model):
    """Waits for its uploader to confirm it. The file itself is never kept."""

    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()
    sheet = models.CharField(max_length=100, blank=True)
    headings = models.JSONField()
    # Empty until the columns are known. From then on `rows` holds those columns alone.
    mapping = models.JSONField(default=dict)
    rows = models.JSONField()
    # Who the uploader says each doubtful row is, by the row's record id.
    answers = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Roster upload {self.pk}"


class FormerRecord(models.Model):
    """An id that a resident had before it was corrected or merged away, so that a roster still finds them by it."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="former_records")
    record_id = models.CharField(max_length=64)
    # What was recorded under that id. After a merge this is the whole of the dropped profile.
    details = models.JSONField(default=dict)
    ended_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Former record {self.pk}"


class FormerUnitName(models.Model):
    """A name that rosters may still use for a unit that has been renamed, or has replaced another."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="former_names")
    name = models.CharField(max_length=60, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class ErasedIdentity(models.Model):
    """A keyed digest by which a roster's row is known to be someone erased. No name can be read from it."""

    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return "Erased identity"
