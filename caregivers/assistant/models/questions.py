from django.db import models
from django.utils import timezone


class UnansweredQuestion(models.Model):
    """What the library lacked. It has no asker, and is never about a resident or anyone's own health."""

    text = models.TextField()
    # Of the question's words, so that one asked again is counted and not listed again.
    digest = models.CharField(max_length=64, unique=True)
    times = models.PositiveIntegerField(default=0)
    asked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-times", "-asked_at"]

    def __str__(self) -> str:
        return f"Unanswered question {self.pk}"
