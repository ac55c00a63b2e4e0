"""What erasure and the purge must remember across a restart."""

from django.db import models
from django.utils import timezone


class Erasure(models.Model):
    """An erasure that has begun. It is deleted when no trace of the resident is left."""

    # Not a foreign key, because this row outlives the resident's.
    resident_number = models.PositiveBigIntegerField(unique=True)
    begun_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Erasure {self.pk}"


class DeletionState(models.Model):
    """There is one row."""

    # The last time at which the clock was believed. A purge waits for a manager when the clock is far past it.
    clock_trusted_at = models.DateTimeField(default=timezone.now)
    # When rows were last erased or purged. Empty once the database file has been rewritten without them.
    deleted_at = models.DateTimeField(null=True)
    rewritten_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_deletion_state")]

    def __str__(self) -> str:
        return "Deletion state"

    @classmethod
    def load(cls) -> "DeletionState":
        return cls.objects.get_or_create(pk=1)[0]
