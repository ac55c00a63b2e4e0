"""Answers and memories that staff have approved, and what waits for them to look at."""

from functools import partial
from typing import Any

from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from companion.models.conversations import Turn
from companion.models.fields import staff_member
from companion.models.residents import Resident


class Answer(models.Model):
    resident = models.ForeignKey(Resident, models.CASCADE, related_name="answers")
    question = models.CharField(max_length=200)
    # One a line.
    other_wordings = models.TextField(max_length=1000, blank=True)
    text = models.TextField(max_length=400)
    expires_at = models.DateTimeField(null=True, blank=True)
    approved_by = staff_member()
    approved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-approved_at", "-pk"]

    def __str__(self) -> str:
        return f"Answer {self.pk}"

    @property
    def wordings(self) -> tuple[str, ...]:
        return (self.question, *filter(None, map(str.strip, self.other_wordings.splitlines())))

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class Question(models.Model):
    """Askings that mean the same. The words stay in the turns, so they go when the turns do."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="questions")
    turns = models.ManyToManyField(Turn, related_name="questions")
    dismissed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Question {self.pk}"


class Memory(models.Model):
    resident = models.ForeignKey(Resident, models.CASCADE, related_name="memories")
    title = models.CharField(max_length=80)
    text = models.TextField(max_length=600)
    photo = models.FileField(upload_to="memories", blank=True)
    fit_for_group = models.BooleanField("fit for a group", default=False)
    written_by = staff_member()
    written_at = models.DateTimeField(default=timezone.now)
    approved_by = staff_member()
    approved_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["title", "pk"]
        verbose_name_plural = "memories"

    def __str__(self) -> str:
        return f"Memory {self.pk}"


class Suggestion(models.Model):
    """Something that a resident shared. Clara makes no use of it."""

    class Kind(models.TextChoices):
        MEMORY = "memory"
        TOPIC = "topic", "Comfort topic"

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="suggestions")
    kind = models.CharField(max_length=8, choices=Kind)
    # The resident's own words, or the name of a topic.
    text = models.CharField(max_length=600)
    turn = models.ForeignKey(Turn, models.CASCADE, null=True, blank=True, related_name="suggestions")
    made_at = models.DateTimeField(default=timezone.now)
    # Taken up or turned down. It is kept so that it is not suggested again.
    settled = models.BooleanField(default=False)

    class Meta:
        ordering = ["-made_at", "-pk"]

    def __str__(self) -> str:
        return f"Suggestion {self.pk}"


class Bookmark(models.Model):
    """One row: the last reply that has been read for questions and suggestions."""

    last_turn_id = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Read to turn {self.last_turn_id}"


@receiver(post_delete, sender=Memory)
def _remove_photo(instance: Memory, **_: Any) -> None:
    """A signal, so that erasing a resident reaches the file too."""
    if name := instance.photo.name:
        transaction.on_commit(partial(instance.photo.storage.delete, name))
