from datetime import timedelta
from typing import Any

from django.db import migrations, models


def mark_open_alerts(apps: Any, schema_editor: Any) -> None:
    """Finds the rings that were deferred, and calls the lead about every disclosure that is still open."""
    alerts = apps.get_model("companion", "Alert").objects.using(schema_editor.connection.alias).filter(resolved_at=None)
    within_the_minute = models.Q(next_step_at__lte=models.F("sounded_at") + timedelta(minutes=1))
    alerts.filter(within_the_minute, state__in=["acknowledged", "attended"]).update(ring_deferred=True)
    disclosures = alerts.filter(category__in=["abuse", "scam"])
    disclosures.update(awaits_lead=True)
    disclosures.filter(next_step_at=None).update(next_step_at=models.F("sounded_at"))


class Migration(migrations.Migration):
    dependencies = [
        ("companion", "0009_what_was_heard"),
    ]

    operations = [
        migrations.AddField(
            model_name="alert",
            name="awaits_lead",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="alert",
            name="ring_deferred",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="alertevent",
            name="before",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="alertevent",
            name="undone",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="alertevent",
            name="kind",
            field=models.CharField(
                choices=[
                    ("raised", "Raised"),
                    ("repeated", "Said again"),
                    ("delivered", "Reached staff"),
                    ("escalated", "Unanswered, passed on"),
                    ("sounded_again", "Sounded again"),
                    ("acknowledged", "On the way"),
                    ("attended", "Attended"),
                    ("resolved", "Resolved"),
                    ("undone", "Undone"),
                    ("corrected", "Category corrected"),
                    ("lead_called", "Safeguarding lead called again"),
                    ("lead_answered", "Safeguarding lead answered"),
                    ("released", "Restriction released"),
                ],
                max_length=16,
            ),
        ),
        migrations.RunPython(mark_open_alerts, migrations.RunPython.noop),
    ]
