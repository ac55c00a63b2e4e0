from typing import Any

from django.db import migrations


def restrict_reports(apps: Any, schema_editor: Any) -> None:
    """What followed a disclosure has become restricted, and a report written before that may quote it."""
    reports, turns = apps.get_model("assistant", "Report").objects, apps.get_model("companion", "Turn").objects
    restricted = {f"turn:{pk}" for pk in turns.filter(restricted=True).values_list("pk", flat=True)}
    readable = reports.filter(restricted=False).values_list("pk", "work").iterator(chunk_size=50)
    for pk in [pk for pk, work in readable if restricted.intersection(work.get("sources", ()))]:
        reports.filter(pk=pk).update(restricted=True)


class Migration(migrations.Migration):
    dependencies = [("assistant", "0002_library"), ("companion", "0011_reply_pacing")]

    operations = [migrations.RunPython(restrict_reports, migrations.RunPython.noop)]
