from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("companion", "0010_episodes"),
    ]

    operations = [
        migrations.AddField(
            model_name="turn",
            name="attempts",
            field=models.PositiveSmallIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="turn",
            name="pacing",
            field=models.JSONField(blank=True, null=True),
        ),
    ]
