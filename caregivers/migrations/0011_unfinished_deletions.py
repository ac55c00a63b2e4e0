from typing import Any

import django.utils.timezone
from django.db import migrations, models


def trust_the_last_known_time(apps: Any, schema_editor: Any) -> None:
    """It is read from the home's own records, because the clock may already be wrong at this first start."""
    now = django.utils.timezone.now()
    last_served = apps.get_model("companion", "Home").objects.values_list("escalation_ran_at", flat=True).first()
    last_said = apps.get_model("companion", "Turn").objects.order_by("-pk").values_list("at", flat=True).first()
    deleted = apps.get_model("caregivers", "AuditEntry").objects.filter(what__regex="^(erasure begun|purge:)")
    apps.get_model("caregivers", "DeletionState").objects.create(
        pk=1,
        clock_trusted_at=max(filter(None, (last_served, last_said)), default=now),
        # Earlier erasures and purges left copies in the database file.
        deleted_at=now if deleted.exists() else None,
    )


def list_unfinished_erasures(apps: Any, schema_editor: Any) -> None:
    """Not those of people who have come back since, whose records hold more than was to be erased."""
    begun = apps.get_model("caregivers", "AuditEntry").objects.filter(
        what="erasure begun", resident__presence__in=("discharged", "died"), resident__left_at__lte=models.F("at")
    )
    for number, at in begun.values_list("resident", "at"):
        apps.get_model("caregivers", "Erasure").objects.get_or_create(resident_number=number, defaults={"begun_at": at})


class Migration(migrations.Migration):
    dependencies = [
        ("companion", "0007_noted_turns"),
        ("caregivers", "0010_delivery_recipients"),
    ]

    operations = [
        migrations.CreateModel(
            name="Erasure",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("resident_number", models.PositiveBigIntegerField(unique=True)),
                ("begun_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="DeletionState",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("clock_trusted_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("deleted_at", models.DateTimeField(null=True)),
                ("rewritten_at", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_deletion_state")],
            },
        ),
        migrations.RunPython(trust_the_last_known_time, migrations.RunPython.noop),
        migrations.RunPython(list_unfinished_erasures, migrations.RunPython.noop),
    ]
