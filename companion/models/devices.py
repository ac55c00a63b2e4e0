"""A resident's tablet, and how it comes to be theirs."""

from django.db import models
from django.utils import timezone

from companion.models.fields import staff_member
from companion.models.residents import Resident


class Device(models.Model):
    class Microphone(models.TextChoices):
        READY = "ready", "The microphone works."
        INSECURE = "insecure", "No voice: browsers allow a microphone only over HTTPS."
        MISSING = "missing", "No voice: this tablet has no microphone, or another app is using it."
        REFUSED = "refused", "No voice: allow the microphone in this tablet's browser, then reload the page."

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="devices")
    name = models.CharField(max_length=80)
    token_digest = models.CharField(max_length=64, unique=True, editable=False)
    paired_by = staff_member()
    paired_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(null=True, blank=True)
    # As the page last reported it.
    microphone = models.CharField(max_length=10, choices=Microphone, blank=True)
    revoked_by = staff_member()
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-paired_at"]

    def __str__(self) -> str:
        return self.name


class PairingCode(models.Model):
    resident = models.ForeignKey(Resident, models.CASCADE, related_name="pairing_codes")
    code_digest = models.CharField(max_length=64, unique=True)
    made_by = staff_member()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Pairing code {self.pk}"


class PairingFailure(models.Model):
    """A wrong code, kept for a few minutes to throttle guessing."""

    address = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Wrong code from {self.address}"
