from typing import Any

from django.db import migrations, models


def seat_shared_circles_in_the_lounge(apps: Any, schema_editor: Any) -> None:
    apps.get_model("moderator", "Circle").objects.filter(shared_screen=True).update(place="Lounge")


class Migration(migrations.Migration):
    dependencies = [
        ("moderator", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="circle",
            name="place",
            field=models.CharField(blank=True, max_length=60),
        ),
        migrations.RunPython(seat_shared_circles_in_the_lounge, migrations.RunPython.noop),
    ]
