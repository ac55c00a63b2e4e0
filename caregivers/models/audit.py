from django.db import models
from django.utils import timezone

from caregivers.models.staff import User
from companion.models import Resident


class AuditEntry(models.Model):
    """Who read, changed or exported what. It holds no resident's words or name, so it can outlive an erasure."""

    class Kind(models.TextChoices):
        READ = "read"
        CHANGE = "change"
        EXPORT = "export"
        SIGN_IN = "sign_in", "Sign-in"

    at = models.DateTimeField(default=timezone.now, db_index=True)
    # Empty for a command at the console, or for Clara's own timers; `actor_name` says which.
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    actor_name = models.CharField(max_length=80)
    kind = models.CharField(max_length=10, choices=Kind)
    what = models.CharField(max_length=200)
    resident = models.ForeignKey(Resident, models.SET_NULL, null=True, related_name="audit_entries")

    class Meta:
        ordering = ["-at", "-pk"]
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return f"{self.actor_name}: {self.kind} {self.what}"
