"""A roster on its way in."""

from django.db import models

from caregivers.models.staff import User


class RosterUpload(models.Model):
    """Waits for its uploader to confirm it. The file itself is never kept."""

    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()
    sheet = models.CharField(max_length=100, blank=True)
    headings = models.JSONField()
    # Empty until the columns are known. From then on `rows` holds those columns alone.
    mapping = models.JSONField(default=dict)
    rows = models.JSONField()

    def __str__(self) -> str:
        return f"Roster upload {self.pk}"
