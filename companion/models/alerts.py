"""A call for a person, from the moment it is raised until it is resolved."""

from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone

from companion.core.tiers import SAFEGUARDING, CallStatus, Tier
from companion.models.conversations import Conversation, Turn
from companion.models.fields import alert_categories, staff_member, tiers
from companion.models.residents import Resident

# With no screen or channel reached by then, the resident is told so.
REACH_WITHIN = timedelta(seconds=30)


class Alert(models.Model):
    class State(models.TextChoices):
        RAISED = "raised"
        DELIVERED = "delivered"
        ACKNOWLEDGED = "acknowledged"
        ATTENDED = "attended"
        RESOLVED = "resolved"

    class Reach(models.IntegerChoices):
        UNIT = 0, "At once"
        NURSE = 1, "When it goes to the nurse"
        EVERYONE = 2, "When it goes to everyone"

    class Outcome(models.TextChoices):
        HELPED = "helped", "Helped and settled"
        NURSE = "nurse", "Seen by the nurse or doctor"
        EMERGENCY_SERVICES = "emergency_services", "Emergency services called"
        REFERRED = "referred", "Referred on"
        FALSE_ALARM = "false_alarm", "False alarm"

    # Empty when the call came from a circle but from none of its members: a guest, or the shared screen's Help button.
    resident = models.ForeignKey(Resident, models.CASCADE, null=True, blank=True, related_name="alerts")
    # For such a call, the circle's conversation and the guest's name, if there is one.
    conversation = models.ForeignKey(Conversation, models.SET_NULL, null=True, blank=True, related_name="alerts")
    caller = models.CharField(max_length=80, blank=True)
    # Where the latest call came from, when that was not the resident's own room.
    place = models.CharField(max_length=120, blank=True)
    category = models.CharField(max_length=20, choices=alert_categories)
    tier = models.CharField(max_length=12, choices=tiers)
    state = models.CharField(max_length=12, choices=State, default=State.RAISED)
    raised_at = models.DateTimeField(default=timezone.now)

    # The present call. Sounding again starts a new one; the events keep the earlier ones.
    sounded_at = models.DateTimeField(default=timezone.now)
    reach = models.PositiveSmallIntegerField(choices=Reach, default=Reach.UNIT)
    responder = staff_member()
    next_step_at = models.DateTimeField(null=True, blank=True, db_index=True)
    # Goes up whenever staff are to be told again. Screens chime, and channels send, once for each.
    ring = models.PositiveIntegerField(default=1)
    rings_sent = models.PositiveIntegerField(default=0)
    # They called again too soon after it last sounded. It sounds at `next_step_at`, whatever staff do meanwhile.
    ring_deferred = models.BooleanField(default=False)
    # No safeguarding lead has answered this disclosure. A carer's answer does not count: the carer may be the accused.
    awaits_lead = models.BooleanField(default=False)

    resolved_at = models.DateTimeField(null=True, blank=True)
    outcome = models.CharField(max_length=20, choices=Outcome, blank=True)
    outcome_note = models.TextField(max_length=2000, blank=True)

    class Meta:
        ordering = ["-raised_at", "-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["resident", "category"], condition=models.Q(resolved_at=None), name="one_open_alert"
            )
        ]

    def __str__(self) -> str:
        return f"Alert {self.pk}"

    @property
    def where(self) -> str:
        """Where to go. It holds no name, so a pager or a signed-out screen may show it."""
        return self.place or (self.resident.place if self.resident else "")

    @property
    def who(self) -> str:
        if self.resident:
            return str(self.resident)
        return f"{self.caller} (a guest)" if self.caller else "Someone in the circle"

    @property
    def person(self) -> tuple[int | None, int | None, str]:
        """Equal for alerts about the same person. Those that are open are one episode, which staff answer once."""
        return self.resident_id, self.conversation_id, self.caller

    def same_person(self) -> "models.QuerySet[Alert]":
        """This alert, and every other about the same person."""
        resident, conversation, caller = self.person
        return Alert.objects.filter(resident=resident, conversation=conversation, caller=caller)

    @property
    def is_immediate(self) -> bool:
        return self.tier == Tier.IMMEDIATE

    @property
    def is_safeguarding(self) -> bool:
        return self.category in SAFEGUARDING

    @property
    def is_unanswered(self) -> bool:
        return self.state in (self.State.RAISED, self.State.DELIVERED)

    def call_status(self, now: datetime) -> CallStatus:
        if self.state == self.State.RAISED:
            return CallStatus.CALLING if now - self.sounded_at < REACH_WITHIN else CallStatus.UNREACHED
        if self.state == self.State.DELIVERED:
            return CallStatus.UNREACHED if self.reach == self.Reach.EVERYONE else CallStatus.ASKED
        return CallStatus.COMING if self.state == self.State.ACKNOWLEDGED else CallStatus.ATTENDED


class AlertEvent(models.Model):
    """One step in an alert's life, with its person and its time."""

    class Kind(models.TextChoices):
        RAISED = "raised"
        REPEATED = "repeated", "Said again"
        DELIVERED = "delivered", "Reached staff"
        ESCALATED = "escalated", "Unanswered, passed on"
        SOUNDED_AGAIN = "sounded_again", "Sounded again"
        ACKNOWLEDGED = "acknowledged", "On the way"
        ATTENDED = "attended"
        RESOLVED = "resolved"
        UNDONE = "undone"
        CORRECTED = "corrected", "Category corrected"
        LEAD_CALLED = "lead_called", "Safeguarding lead called again"
        LEAD_ANSWERED = "lead_answered", "Safeguarding lead answered"
        RELEASED = "released", "Restriction released"

    # The events that bring a resident's words, or a press of Help.
    CALLS = (Kind.RAISED, Kind.REPEATED)
    # These would tell anyone else what the alert is about.
    FOR_LEADS = (Kind.LEAD_CALLED, Kind.LEAD_ANSWERED, Kind.RELEASED)

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=16, choices=Kind)
    at = models.DateTimeField(default=timezone.now)
    actor = staff_member()
    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, blank=True, related_name="alert_events")
    detail = models.CharField(max_length=120, blank=True)
    # On a step that staff took: how the alert stood until then, so that the step can be undone.
    before = models.JSONField(null=True, blank=True)
    # An undone step stays on the timeline, but counts as no answer.
    undone = models.BooleanField(default=False)

    class Meta:
        ordering = ["at", "pk"]

    def __str__(self) -> str:
        return self.get_kind_display()


class Check(models.Model):
    """Clara has asked whether to call someone, and waits. The row goes once that is settled."""

    resident = models.OneToOneField(Resident, models.CASCADE, related_name="pending_check")
    turn = models.ForeignKey(Turn, models.CASCADE, related_name="+")
    category = models.CharField(max_length=20, choices=alert_categories)
    due_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Check {self.pk}"
