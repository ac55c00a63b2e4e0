"""A circle, who is in it, and what the moderator made of each line."""

from django.db import models
from django.utils import timezone

from companion.models import Conversation, Resident, Turn
from companion.models.fields import staff_member
from moderator.models.themes import Theme


class Circle(models.Model):
    class State(models.TextChoices):
        GATHERING = "gathering"
        RUNNING = "running"
        PAUSED = "paused"
        ENDED = "ended"

    conversation = models.OneToOneField(Conversation, models.CASCADE, related_name="circle")
    theme = models.ForeignKey(Theme, models.PROTECT, related_name="circles")
    # Empty when a resident started it.
    facilitator = staff_member()
    companions = models.JSONField(default=list)
    shared_screen = models.BooleanField(default=False)
    # Where the members sit together. Empty when each is in their own room.
    place = models.CharField(max_length=60, blank=True)
    minutes = models.PositiveSmallIntegerField(default=20)

    state = models.CharField(max_length=12, choices=State, default=State.GATHERING)
    planned_at = models.DateTimeField(default=timezone.now)
    paused_at = models.DateTimeField(null=True)
    resumed_at = models.DateTimeField(null=True)
    paused_seconds = models.FloatField(default=0)
    ended_at = models.DateTimeField(null=True)
    # What the facilitator has asked of the next move.
    request = models.JSONField(default=dict)

    next_move_at = models.DateTimeField(null=True, db_index=True)
    held_until = models.DateTimeField(null=True)
    # Rises with every change. A move is stored only if nothing has changed since it was decided.
    version = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-planned_at", "-pk"]

    def __str__(self) -> str:
        return f"Circle {self.pk}"

    @property
    def is_over(self) -> bool:
        return self.state == self.State.ENDED


class Member(models.Model):
    class State(models.TextChoices):
        INVITED = "invited"
        PRESENT = "present", "Here"
        DECLINED = "declined", "Not this time"
        LEFT = "left"

    circle = models.ForeignKey(Circle, models.CASCADE, related_name="members")
    resident = models.ForeignKey(Resident, models.CASCADE, related_name="circle_places")
    state = models.CharField(max_length=12, choices=State, default=State.INVITED)
    # The circle is on their own device. This outlasts its end, so that they can read the goodbye.
    watching = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        verbose_name = "place in a circle"
        constraints = [models.UniqueConstraint(fields=["circle", "resident"], name="one_place_each")]

    def __str__(self) -> str:
        return f"Place {self.pk}"

    @property
    def key(self) -> str:
        return str(self.resident_id)


class Line(models.Model):
    """A turn of the transcript, or a pass, with the moderator's private notes on it."""

    circle = models.ForeignKey(Circle, models.CASCADE, related_name="lines")
    # Empty for a pass.
    turn = models.OneToOneField(Turn, models.CASCADE, null=True, related_name="circle_line")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="lines")
    at = models.DateTimeField(default=timezone.now)
    assessment = models.JSONField(null=True)
    move = models.JSONField(null=True)
    # A language model has had its one chance to improve the assessment.
    reassessed = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        verbose_name = "circle line"

    def __str__(self) -> str:
        return f"Line {self.pk}"


class ComfortFeedback(models.Model):
    """Whether a comfort topic that the moderator offered did any good, in a caregiver's view."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="feedback")
    topic = models.CharField(max_length=200)
    helped = models.BooleanField()
    given_by = staff_member()
    given_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "topic"], name="one_verdict_a_topic")]

    def __str__(self) -> str:
        return f"Feedback {self.pk}"
