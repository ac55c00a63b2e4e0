"""A report, from the request until it is signed."""

from django.db import models
from django.utils import timezone

from companion.models import Resident
from companion.models.fields import staff_member


class Report(models.Model):
    class State(models.TextChoices):
        WRITING = "writing", "Being written"
        ASKING = "asking", "Needs an answer"
        UNSUPPORTED = "unsupported", "Not enough evidence"
        DRAFT = "draft"
        SIGNED = "signed"
        CANCELLED = "cancelled"
        FAILED = "failed", "Could not be written"

    # One about several people loses only the erased person's part.
    erased_with_resident = False

    # Empty for the console.
    author = staff_member()
    title = models.CharField(max_length=200)
    kind = models.CharField(max_length=12, blank=True)
    # Set when it is about one person, which puts it in their export.
    resident = models.ForeignKey(Resident, models.CASCADE, null=True, related_name="+")
    # Everyone whom it covers or names. A reader must be able to see them all.
    residents = models.ManyToManyField(Resident, related_name="reports")
    # It holds a safeguarding matter.
    restricted = models.BooleanField(default=False)
    state = models.CharField(max_length=12, choices=State, default=State.WRITING, db_index=True)
    failure = models.CharField(max_length=200, blank=True)
    # Every stage's artifact so far: core.reports.artifacts.Work.
    work = models.JSONField(default=dict)
    # Rises with every change. A change is stored only over the version that it was made from.
    version = models.PositiveIntegerField(default=0)
    held_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    signed_by = staff_member()
    signed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at", "-pk"]

    def __str__(self) -> str:
        return f"Report {self.pk}"
