"""What staff have said of the risk screen's decisions, and changes from a resident's usual talk."""

from django.db import models
from django.utils import timezone

from companion.core.understanding import baseline
from companion.models import Resident, Turn
from companion.models.fields import alert_categories, staff_member


class MissedTurn(models.Model):
    """A message that should have called someone. False alarms need no table: they are read from alerts' outcomes."""

    turn = models.OneToOneField(Turn, models.CASCADE, related_name="missed")
    category = models.CharField(max_length=20, choices=alert_categories)
    marked_by = staff_member()
    marked_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Missed turn {self.turn_id}"


class RetiredCase(models.Model):
    """A message that is no fair test, such as a "help" that was said in fun."""

    turn = models.OneToOneField(Turn, models.CASCADE, related_name="retired_case")
    retired_by = staff_member()

    def __str__(self) -> str:
        return f"Retired case {self.turn_id}"


class BaselineWatch(models.Model):
    """Whether a resident's talk could be compared with their usual, when that was last tried."""

    class State(models.TextChoices):
        WATCHED = "watched"
        SETTLING = "settling", "Back in reach for less than a day, so quietness is not judged yet"
        TOO_NEW = "too_new", "Too little recent talk to know what is usual"
        NO_TABLET = "no_tablet", "No tablet online"
        CHAT_OFF = "chat_off", "Chat is paused or has no consent"
        AWAY = "away", "Away from the home"

    resident = models.OneToOneField(Resident, models.CASCADE, related_name="baseline_watch")
    state = models.CharField(max_length=12, choices=State)
    looked_at = models.DateTimeField()
    # The last time that they could not have talked to Clara. Silence before it means nothing.
    out_of_reach_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Watch {self.pk}"


class BaselineChange(models.Model):
    """A flag for the nurse. It holds counts, never words."""

    class Kind(models.TextChoices):
        QUIET = "quiet", "Much quieter than usual"
        CONFUSION = "confusion", "Sounds more confused than usual"
        DISTRESS = "distress", "Sounds more distressed than usual"
        NIGHT = "night", "Awake at night more than usual"

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="baseline_changes")
    kind = models.CharField(max_length=12, choices=Kind)
    noticed_at = models.DateTimeField()
    noticed_on = models.DateField()
    count = models.PositiveIntegerField()
    days = models.PositiveSmallIntegerField()
    usual = models.FloatField()
    usual_days = models.PositiveSmallIntegerField()
    seen_by = staff_member()
    seen_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-noticed_at", "-pk"]
        constraints = [models.UniqueConstraint(fields=["resident", "kind", "noticed_on"], name="change_flagged_once")]

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def summary(self) -> str:
        return str(baseline.Change(baseline.Kind(self.kind), self.count, self.days, self.usual, self.usual_days))
