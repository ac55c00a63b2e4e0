"""Pagers, phones and chat rooms that are told of alerts."""

from django.core.exceptions import ValidationError
from django.db import models

from companion.models import Alert, Unit
from companion.providers import notifier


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

    def covers(self, *, reach: int, unit_id: int | None) -> bool:
        """Whether a call that has gone this far is sent here. A call from no unit is every unit's."""
        if reach == Alert.Reach.EVERYONE:
            return True
        return self.reach <= reach and (unit_id is None or self.unit_id in (None, unit_id))


class Delivery(models.Model):
    """One attempt to send one ring of an alert to one channel."""

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="deliveries")
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="deliveries")
    ring = models.PositiveIntegerField()
    attempt = models.PositiveIntegerField(default=1)
    # Pushed back while a worker holds it, and cleared when it is over.
    due_at = models.DateTimeField(null=True, db_index=True)
    finished_at = models.DateTimeField(null=True)
    # True only when every recipient of the channel has taken it.
    succeeded = models.BooleanField(null=True)
    # Digests of the recipients that have, in this attempt or an earlier one. A retry leaves them alone.
    reached = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "deliveries"
        constraints = [models.UniqueConstraint(fields=["alert", "channel", "ring", "attempt"], name="attempt_once")]

    def __str__(self) -> str:
        return f"Attempt {self.attempt} to {self.channel}"

    @property
    def result(self) -> str:
        if self.succeeded:
            return "sent"
        return "sent to only some of its recipients" if self.reached else "failed"
