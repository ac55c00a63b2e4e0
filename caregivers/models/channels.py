"""Pagers, phones and chat rooms that are told of alerts."""

from django.core.exceptions import ValidationError
from django.db import models

from caregivers.providers import notifier
from companion.models import Alert, Unit


def validate_address(address: str) -> None:
    if not notifier.understands(address):
        raise ValidationError("Apprise does not recognise this address. Two examples: ntfys://host/topic, json://host.")


class Channel(models.Model):
    name = models.CharField(max_length=60, unique=True)
    address = models.CharField(max_length=500, validators=[validate_address], help_text="An Apprise URL.")
    unit = models.ForeignKey(
        Unit,
        models.PROTECT,
        null=True,
        blank=True,
        help_text="Empty for the whole home. An alert that goes to everyone is sent whatever the unit.",
    )
    reach = models.PositiveSmallIntegerField("send", choices=Alert.Reach, default=Alert.Reach.UNIT)
    for_safeguarding = models.BooleanField(
        "reaches a safeguarding lead", default=False, help_text="Safeguarding alerts are then sent here at once."
    )
    is_active = models.BooleanField("in use", default=True)

    class Meta:
        ordering = ["name"]
        verbose_name = "alert channel"

    def __str__(self) -> str:
        return self.name


class Delivery(models.Model):
    """One attempt to send one ring of an alert to one channel."""

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="deliveries")
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="deliveries")
    ring = models.PositiveIntegerField()
    attempt = models.PositiveIntegerField(default=1)
    # Pushed back while a worker holds it, and cleared when it is over.
    due_at = models.DateTimeField(null=True, db_index=True)
    finished_at = models.DateTimeField(null=True)
    succeeded = models.BooleanField(null=True)

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "deliveries"
        constraints = [models.UniqueConstraint(fields=["alert", "channel", "ring", "attempt"], name="attempt_once")]

    def __str__(self) -> str:
        return f"Attempt {self.attempt} to {self.channel}"
