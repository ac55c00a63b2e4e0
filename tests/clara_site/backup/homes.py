"""Running the commands in this process, and seeing what a home holds."""

import io

from django.apps import apps
from django.core.management import call_command


def clara(command, file):
    """All that it printed."""
    output = io.StringIO()
    call_command(command, str(file), stdout=output, stderr=output)
    return output.getvalue()


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def every_row():
    models = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: list(model._base_manager.order_by("pk").values()) for model in models}
