"""The one transcript table, and the sittings that it is grouped into."""

from django.db import models
from django.utils import timezone

from companion.core.situation import Answer, Memory
from companion.core.tiers import Tier
from companion.models.fields import categories, tiers
from companion.models.residents import Resident


class Conversation(models.Model):
    # Empty for a circle.
    resident = models.ForeignKey(Resident, models.CASCADE, null=True, related_name="conversations")
    started_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-started_at", "-pk"]
        verbose_name = "session log"

    def __str__(self) -> str:
        return f"Conversation {self.pk}"


class Turn(models.Model):
    class Speaker(models.TextChoices):
        RESIDENT = "resident"
        CLARA = "clara"
        MODERATOR = "moderator"
        COMPANION = "companion", "AI companion"
        GUEST = "guest"

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="turns")
    # Who spoke, or who was spoken to. In a circle, other speakers have only a name.
    resident = models.ForeignKey(Resident, models.CASCADE, null=True, related_name="turns", db_index=False)
    speaker = models.CharField(max_length=12, choices=Speaker)
    speaker_name = models.CharField(max_length=80, blank=True)
    text = models.TextField(blank=True)
    # When it was said.
    at = models.DateTimeField(default=timezone.now)
    # When it reached Clara, if that was later: a tablet keeps what is said while it is offline.
    received_at = models.DateTimeField(null=True, blank=True)
    # The device's own id for a message, so that a resend is stored once.
    message_id = models.CharField(max_length=64, blank=True)
    reply_to = models.OneToOneField("self", models.CASCADE, null=True, blank=True, related_name="reply")
    # For safeguarding leads only: a disclosure, what the same person said soon after it, and the replies to those.
    restricted = models.BooleanField(default=False)
    # Set on the disclosure itself. Whatever the same person says before this time is restricted too.
    restricts_until = models.DateTimeField(null=True, blank=True)

    # Of a resident's turn.
    emotion = models.CharField(max_length=12, blank=True)
    distress = models.FloatField(default=0)
    tier = models.CharField(max_length=12, choices=tiers, default=Tier.NONE.value)
    category = models.CharField(max_length=20, choices=categories, blank=True)
    # What Clara was unsure of. It is kept apart from `category`, so that no page can show it as a finding.
    suspicion = models.CharField(max_length=20, blank=True)
    # Set when it answered a check.
    check_answer = models.CharField(max_length=8, blank=True)
    pressed_help = models.BooleanField(default=False)
    # Where it was said, when that was not the resident's own room.
    place = models.CharField(max_length=120, blank=True)

    # Of Clara's.
    intent = models.CharField(max_length=30, blank=True)
    subtype = models.CharField(max_length=30, blank=True)
    source = models.CharField(max_length=12, blank=True)
    entry_key = models.CharField(max_length=80, blank=True)
    repeats = models.PositiveSmallIntegerField(default=0)
    # How many times a language model was asked for it.
    attempts = models.PositiveSmallIntegerField(default=0, db_default=0)
    # As the `reply` frame carries it, so that a message which is sent again gets the same frame.
    pacing = models.JSONField(null=True, blank=True)

    # For people to read. No decision may depend on it, because its shape differs between versions.
    trace = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["at", "pk"]
        indexes = [
            models.Index(fields=["resident", "speaker", "at"]),
            # Today lists a week's notes, which are few among the turns.
            models.Index(fields=["resident", "speaker", "at"], condition=models.Q(tier="note"), name="turn_noted"),
            # Every message asks whether it follows a disclosure, and those are fewer still.
            models.Index(
                fields=["resident", "restricts_until"],
                condition=models.Q(restricts_until__isnull=False),
                name="turn_disclosure",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["resident", "message_id"], condition=~models.Q(message_id=""), name="message_stored_once"
            )
        ]

    def __str__(self) -> str:
        return f"Turn {self.pk}"

    @property
    def is_staff_words(self) -> bool:
        """Whether this reply was an answer or a memory that staff approved."""
        return self.entry_key.partition(":")[0] in (Answer.kind, Memory.kind)


# The turns that are a resident's own words, which a press of Help is not.
SPOKEN = models.Q(speaker=Turn.Speaker.RESIDENT, pressed_help=False)
