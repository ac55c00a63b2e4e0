"""What staff mark on a transcript."""

from django.db import models
from django.utils import timezone

from companion.models import Turn
from companion.models.fields import staff_member


class Flag(models.Model):
    """A reply of Clara's that someone wants a senior to look at."""

    class Reason(models.TextChoices):
        UNTRUE = "untrue", "It was not true"
        UNSAFE = "unsafe", "It was unsafe"
        UPSETTING = "upsetting", "It upset them, or could have"
        OFF_THE_POINT = "off_the_point", "It missed the point"
        OTHER = "other", "Something else"

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="flags")
    reason = models.CharField(max_length=16, choices=Reason)
    comment = models.TextField(max_length=1000, blank=True)
    flagged_by = staff_member()
    flagged_at = models.DateTimeField(default=timezone.now)
    reviewed_by = staff_member()
    reviewed_at = models.DateTimeField(null=True, blank=True)
    outcome = models.TextField(max_length=1000, blank=True)

    class Meta:
        ordering = ["flagged_at", "pk"]

    def __str__(self) -> str:
        return f"Flag {self.pk}"


class HandoverTick(models.Model):
    """Someone has dealt with a turn that was noted for the handover."""

    turn = models.OneToOneField(Turn, models.CASCADE, related_name="handover_tick")
    ticked_by = staff_member()
    ticked_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Tick {self.pk}"
