"""A row in every table that leads to a resident, found without the product's own search."""

from django.apps import apps
from django.core.files.base import ContentFile
from django.db import models
from django.utils import timezone

from companion.models import Resident


def related_tables():
    """A table that is shared between residents opts out with `erased_with_resident = False`."""
    found = [Resident]
    for target in found:
        for table in apps.get_models(include_auto_created=True):
            fields = [*table._meta.fields, *table._meta.many_to_many]
            leads = any(field.related_model is target for field in fields)
            if leads and table not in found and getattr(table, "erased_with_resident", True):
                found.append(table)
    return found[1:]


def fill_every_table(resident, mark, staff):
    """Every free text holds the mark. Returns the rows by table."""
    tables = related_tables()
    rows = {Resident: resident, type(staff): staff}

    def row_of(table):
        if table not in rows:
            rows[table] = None
            values = {field.name: value_of(field) for field in table._meta.fields if not field.auto_created}
            rows[table] = table.objects.create(**{name: value for name, value in values.items() if value is not None})
        return rows[table]

    def value_of(field):
        if field.is_relation:
            wanted = not field.null or field.related_model in (Resident, *tables)
            return row_of(field.related_model) if wanted else None
        if isinstance(field, models.FileField):
            return ContentFile(f"{mark} file".encode(), "photo.jpg")
        if field.has_default():
            return None
        if field.choices:
            return field.flatchoices[0][0]
        if isinstance(field, models.CharField | models.TextField | models.JSONField):
            return f"{mark}-credential" if "digest" in field.name else mark
        if isinstance(field, models.DateField):
            return timezone.now()
        return b"1" if isinstance(field, models.BinaryField) else 1

    return {table: row_of(table) for table in tables}
