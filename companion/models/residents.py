"""A resident, and what staff have told Clara about them."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from companion.models.fields import staff_member
from companion.models.home import Unit


class Resident(models.Model):
    class Presence(models.TextChoices):
        HERE = "here", "Living here"
        HOSPITAL = "hospital", "In hospital"
        DISCHARGED = "discharged"
        DIED = "died"

    class Consent(models.TextChoices):
        NOT_RECORDED = "not_recorded", "Not recorded"
        TO_REVIEW = "to_review", "To be reviewed"
        GIVEN = "given", "Given by the resident"
        BEST_INTERESTS = "best_interests", "Best-interests decision"
        REFUSED = "refused", "Refused or withdrawn"

    class Voice(models.TextChoices):
        FEMALE = "female", "A woman's"
        MALE = "male", "A man's"

    class TextSize(models.TextChoices):
        LARGE = "large"
        LARGER = "larger"
        LARGEST = "largest"

    record_id = models.CharField(max_length=64, unique=True, help_text="Their number in the home's own records.")
    first_name = models.CharField(max_length=80)
    last_name = models.CharField(max_length=80, blank=True)
    preferred_name = models.CharField(
        max_length=80, blank=True, help_text="What Clara calls them, if not the first name."
    )
    endearment = models.CharField(max_length=30, blank=True, help_text="Only if they like one, such as “love”.")
    date_of_birth = models.DateField(null=True, blank=True)
    unit = models.ForeignKey(Unit, models.PROTECT, null=True, blank=True, related_name="residents")
    room = models.CharField(max_length=30, blank=True)
    orientation = models.BooleanField(
        "tell the day and place when asked", default=True, help_text="Switch off if true answers upset them."
    )
    poor_sight = models.BooleanField(default=False)
    poor_hearing = models.BooleanField(default=False)
    can_use_bell = models.BooleanField(
        "can use the call bell", default=True, help_text="If not, Clara never tells them to press it."
    )
    read_aloud = models.BooleanField("read replies aloud", default=True)
    voice = models.CharField("Clara's voice", max_length=8, choices=Voice, default=Voice.FEMALE)
    speech_speed = models.FloatField(
        "speed", choices=[(0.7, "Very slow"), (0.85, "Slow"), (1.0, "Ordinary")], default=0.85
    )
    text_size = models.CharField(max_length=8, choices=TextSize, default=TextSize.LARGE)
    wait_seconds = models.PositiveSmallIntegerField(
        "seconds of silence before Clara answers",
        default=4,
        validators=[MinValueValidator(1), MaxValueValidator(20)],
        help_text="Give longer to someone who pauses to find words. A call for help does not wait for this.",
    )
    hands_free = models.BooleanField(
        "hands-free",
        default=False,
        help_text="The tablet listens all the time, and will also hear visitors and the television.",
    )
    paused = models.BooleanField("chat is paused", default=False, help_text="The Help button still works.")
    presence = models.CharField(max_length=12, choices=Presence, default=Presence.HERE, editable=False)
    left_at = models.DateTimeField(null=True, editable=False)
    legal_hold = models.BooleanField(default=False, editable=False)
    consent = models.CharField(max_length=16, choices=Consent, default=Consent.NOT_RECORDED, editable=False)
    outside_model_consent = models.BooleanField(default=False, editable=False)
    consent_note = models.CharField(max_length=500, blank=True, editable=False)
    consent_recorded_by = staff_member(editable=False)
    consent_recorded_at = models.DateTimeField(null=True, editable=False)
    # What the last roster said, so that the next import can tell a staff edit from its own value.
    imported = models.JSONField(default=dict, editable=False)
    # When Clara last said that she is an AI.
    introduced_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["last_name", "first_name", "pk"]

    def __str__(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def name(self) -> str:
        return self.preferred_name or self.first_name

    @property
    def place(self) -> str:
        """Where to go, for a pager or a signed-out screen, which may not show a name."""
        room = f"Room {self.room}" if self.room else "A resident"
        return f"{room} ({self.unit})" if self.unit else room

    @property
    def chat_on(self) -> bool:
        allowed = self.consent not in (self.Consent.NOT_RECORDED, self.Consent.REFUSED)
        return allowed and self.presence == self.Presence.HERE and not self.paused


class KeyPerson(models.Model):
    resident = models.ForeignKey(Resident, models.CASCADE, related_name="key_people")
    name = models.CharField(max_length=80)
    relation = models.CharField(max_length=40, help_text="Such as “daughter” or “husband”.")
    living = models.BooleanField(default=True)

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "key people"

    def __str__(self) -> str:
        return f"{self.name} ({self.relation})"


class ComfortTopic(models.Model):
    resident = models.ForeignKey(Resident, models.CASCADE, related_name="comfort_topics")
    topic = models.CharField(max_length=80, help_text="Words that fit “We could talk about …”, such as “roses”.")
    fit_for_group = models.BooleanField("fit for a group", default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.topic


class AvoidedTopic(models.Model):
    resident = models.ForeignKey(Resident, models.CASCADE, related_name="avoided_topics")
    topic = models.CharField(max_length=80)

    class Meta:
        ordering = ["pk"]
        verbose_name = "topic to avoid"
        verbose_name_plural = "topics to avoid"

    def __str__(self) -> str:
        return self.topic


class Note(models.Model):
    """Never overwritten: an amendment is a new note that replaces an older one."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="notes")
    text = models.TextField(max_length=4000)
    for_clara = models.BooleanField("Clara may use this", default=False, help_text="Otherwise she never mentions it.")
    for_family = models.BooleanField(
        "the family may read this", default=False, help_text="Only such notes go into a family update."
    )
    author = staff_member()
    written_at = models.DateTimeField(default=timezone.now)
    amends = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="amendment")

    class Meta:
        ordering = ["-written_at", "-pk"]
        verbose_name = "caregiver note"

    def __str__(self) -> str:
        return f"Note {self.pk}"
