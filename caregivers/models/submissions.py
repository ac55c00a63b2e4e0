"""Forms that staff have sent, and forms that they typed but could not save."""

from typing import Any

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from caregivers.models.staff import User
from companion.models import Resident


class Submission(models.Model):
    """One sending of a form, remembered so that the same sending is not acted on twice. It holds nothing typed."""

    digest = models.CharField(max_length=64, unique=True)
    # The address of the record being edited, while the request runs. It is unique so that two edits take turns.
    editing = models.CharField(max_length=200, null=True, blank=True, unique=True)
    started_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Where the browser went afterwards. It is empty while the request runs.
    destination = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Submission {self.pk}"


class UnsavedForm(models.Model):
    """What someone had typed when it could not be saved. It is shown to them alone."""

    author = models.ForeignKey(User, models.CASCADE, related_name="unsaved_forms")
    # Which drawing of the page it was typed in, so that a second try replaces the first.
    nonce = models.CharField(max_length=32)
    page = models.TextField()
    action = models.TextField()
    # Each field's name, with the list of its values.
    values = models.JSONField()
    # The values that this person wrote, for showing to them.
    words = models.JSONField()
    # Not a foreign key, which would put a carer's unsent words in the resident's export.
    resident_number = models.BigIntegerField(null=True)
    kept_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-kept_at", "-pk"]

    def __str__(self) -> str:
        return f"Unsaved form {self.pk}"


@receiver(post_delete, sender=Resident)
def _erase_unsaved_forms(instance: Resident, **_: Any) -> None:
    """A form that is not on any one resident's page, such as a report or an alert, may be about them too."""
    UnsavedForm.objects.filter(models.Q(resident_number=instance.pk) | models.Q(resident_number=None)).delete()
