import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("companion", "0007_noted_turns"),
    ]

    operations = [
        migrations.AddField(
            model_name="alert",
            name="caller",
            field=models.CharField(blank=True, max_length=80),
        ),
        migrations.AddField(
            model_name="alert",
            name="conversation",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="alerts",
                to="companion.conversation",
            ),
        ),
        migrations.AddField(
            model_name="alert",
            name="place",
            field=models.CharField(blank=True, max_length=120),
        ),
        migrations.AddField(
            model_name="note",
            name="for_family",
            field=models.BooleanField(
                default=False,
                help_text="Only such notes go into a family update.",
                verbose_name="the family may read this",
            ),
        ),
        migrations.AddField(
            model_name="resident",
            name="can_use_bell",
            field=models.BooleanField(
                default=True,
                help_text="If not, Clara never tells them to press it.",
                verbose_name="can use the call bell",
            ),
        ),
        migrations.AddField(
            model_name="turn",
            name="received_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="turn",
            name="restricts_until",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="turn",
            name="suspicion",
            field=models.CharField(blank=True, max_length=20),
        ),
        migrations.AlterField(
            model_name="alert",
            name="resident",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="alerts",
                to="companion.resident",
            ),
        ),
        migrations.AlterField(
            model_name="note",
            name="for_clara",
            field=models.BooleanField(
                default=False, help_text="Otherwise she never mentions it.", verbose_name="Clara may use this"
            ),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(
                condition=models.Q(("restricts_until__isnull", False)),
                fields=["resident", "restricts_until"],
                name="turn_disclosure",
            ),
        ),
    ]
