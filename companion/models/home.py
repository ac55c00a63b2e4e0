"""The care home and its own settings."""

from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from companion.models.fields import alert_categories, staff_member
from companion.models.prepared import Prepared


def time_zones() -> list[tuple[str, str]]:
    names = sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    return [(name, name.replace("_", " ")) for name in ["UTC", *names]]


class Home(models.Model):
    """There is one row."""

    name = models.CharField("name of the home", max_length=80)
    time_zone = models.CharField(max_length=64, default="UTC", choices=time_zones)
    emergency_instruction = models.CharField(
        max_length=300, help_text="What staff should do first in an emergency. It is shown with every urgent alert."
    )
    crisis_line = models.CharField(
        max_length=120,
        help_text="A name and number, such as “Samaritans on 116 123”, for a resident who speaks of ending their life.",
    )
    approved_only = models.BooleanField(
        "use approved replies only",
        default=False,
        help_text="Clara then uses no language model, and no bank entry that a curator has not approved.",
    )
    retention_days = models.PositiveIntegerField(
        "keep conversations for (days)",
        null=True,
        blank=True,
        validators=[MinValueValidator(30), MaxValueValidator(36500)],
        help_text="Older conversations and resolved alerts are deleted, except under a legal hold. Empty keeps them.",
    )
    idle_minutes = models.PositiveIntegerField(
        "sign staff out after (minutes idle)",
        default=30,
        validators=[MinValueValidator(2), MaxValueValidator(720)],
        help_text="A screen that is signed out goes on sounding alerts.",
    )
    is_demo = models.BooleanField(default=False, editable=False)
    setup_code_digest = models.CharField(max_length=64, blank=True, editable=False)
    bank_version = models.PositiveIntegerField(default=0, editable=False)
    escalation_ran_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_home")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def load(cls) -> "Home":
        return _the_home.first() or cls.objects.get_or_create(pk=1)[0]

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def local_time(self, moment: datetime | None = None) -> datetime:
        return (moment or timezone.now()).astimezone(self.zone)


_the_home = Prepared(Home.objects.all)


class Unit(models.Model):
    name = models.CharField(max_length=60, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class TriggerPhrase(models.Model):
    """Words that mean trouble in this home."""

    phrase = models.CharField(max_length=120, unique=True)
    category = models.CharField(max_length=20, choices=alert_categories)
    added_by = staff_member()
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["phrase"]

    def __str__(self) -> str:
        return self.phrase
