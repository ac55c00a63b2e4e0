from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


def recall_renamed_units(apps: Any, schema_editor: Any) -> None:
    """Until now only the audit log said what a unit used to be called. It is read from the newest entry back."""
    FormerUnitName = apps.get_model("caregivers", "FormerUnitName")
    present = dict(apps.get_model("companion", "Unit").objects.values_list("name", "pk"))
    called, prefix = dict(present), "renamed the unit "
    renamings = apps.get_model("caregivers", "AuditEntry").objects.filter(what__startswith=prefix).order_by("-pk")
    for what in renamings.values_list("what", flat=True):
        if after := max((name for name in called if what.endswith(f" to {name}")), key=len, default=None):
            before = what.removeprefix(prefix).removesuffix(f" to {after}")[:60]
            called[before] = called.pop(after)
            if before not in present:
                FormerUnitName.objects.get_or_create(name=before, defaults={"unit_id": called[before]})


class Migration(migrations.Migration):
    dependencies = [
        ("caregivers", "0006_roster_upload"),
        ("companion", "0008_places_and_restrictions"),
    ]

    operations = [
        migrations.CreateModel(
            name="ErasedIdentity",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
            ],
        ),
        migrations.AddField(
            model_name="rosterupload",
            name="answers",
            field=models.JSONField(default=dict),
        ),
        migrations.CreateModel(
            name="FormerRecord",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("record_id", models.CharField(max_length=64)),
                ("details", models.JSONField(default=dict)),
                ("ended_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "resident",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_records",
                        to="companion.resident",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FormerUnitName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=60, unique=True)),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="former_names", to="companion.unit"
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.RunPython(recall_renamed_units, migrations.RunPython.noop),
    ]
