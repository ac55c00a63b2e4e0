"""All of one resident's data, as a zip file that needs nothing but a browser to read."""

import csv
import io
import json
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import PurePath
from typing import IO, Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import capfirst

from caregivers import access, audit
from caregivers.models import AuditEntry, User
from caregivers.portal.spreadsheet import as_text
from caregivers.records import belongings
from caregivers.records.export.queries import ExportPassage, Review
from companion.models import Home, Resident, Turn, Unit

# Said whether or not there are any, so that it gives nothing away.
WITHHELD = "Safeguarding records, if there are any, are only in an export made by someone who handles safeguarding."


@dataclass
class _Section:
    table: type[models.Model]
    rows: list[dict[str, Any]]


def passages_to_review(*, resident: Resident, actor: User) -> list[ExportPassage]:
    """Of what this person's export would hold, and no more."""
    return Review(resident).passages((section.table, section.rows) for section in _sections(resident, actor))


def export_resident(*, resident: Resident, actor: User, to: IO[bytes], released: Collection[str] = ()) -> None:
    """A passage that may name another resident is withheld, unless its key is among those `released`."""
    whole, home = access.handles_safeguarding(actor), Home.load()
    sections, review = _sections(resident, actor), Review(resident)
    passages = review.passages((section.table, section.rows) for section in sections)
    texts = {passage.text for passage in passages if passage.key in released}
    what = f"whole record, with {len(texts)} of the passages about others" if texts else "whole record"
    audit.record(actor=actor, kind=AuditEntry.Kind.EXPORT, what=what, resident=resident)
    with zipfile.ZipFile(to, "w", zipfile.ZIP_DEFLATED) as archive, timezone.override(home.zone):
        for section in sections:
            review.withhold(section.table, section.rows, texts)
            _pack_times_and_files(section, archive)
        about = {
            "home": home.name,
            "time_zone": home.time_zone,
            "exported_at": timezone.localtime(),
            "exported_by": str(actor),
            "withheld": None if whole else WITHHELD,
        }
        data = about | {"tables": {section.table._meta.label_lower: section.rows for section in sections}}
        archive.writestr("record.json", json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1))
        turns = next(section.rows for section in sections if section.table is Turn)
        page = {
            "resident": resident,
            "sections": [_readable(section) for section in sections if section.rows and section.table is not Turn],
            "transcript": [(turn["at"].strftime("%d %B %Y"), turn["at"].strftime("%H:%M"), turn) for turn in turns],
        }
        archive.writestr("record.html", render_to_string("caregivers/record/export.html", about | page))
        archive.writestr("conversations.csv", _transcript(turns))


def _sections(resident: Resident, actor: User) -> list[_Section]:
    others = belongings.to_export(resident, with_safeguarding=access.handles_safeguarding(actor))
    return [_Section(rows.model, _read(rows)) for rows in [Resident.objects.filter(pk=resident.pk), *others]]


def _read(rows: models.QuerySet[Any]) -> list[dict[str, Any]]:
    fields = belongings.exported_fields(rows.model)
    # Staff and units are given by name. Other links are ids, which are in this export.
    columns = [f"{field.name}__name" if field.related_model in (User, Unit) else field.name for field in fields]
    return [dict(zip((field.name for field in fields), row, strict=True)) for row in rows.values_list(*columns)]


def _pack_times_and_files(section: _Section, archive: zipfile.ZipFile) -> None:
    zone = timezone.get_current_timezone()
    for field in belongings.exported_fields(section.table):
        if isinstance(field, models.DateTimeField | models.FileField | models.BinaryField):
            for number, row in enumerate(section.rows, 1):
                if isinstance(value := row[field.name], datetime):
                    row[field.name] = value.astimezone(zone)
                else:
                    row[field.name] = _pack(field, value, number, archive) if value else None


def _pack(field: Any, value: Any, number: int, archive: zipfile.ZipFile) -> str:
    path = f"files/{field.model._meta.model_name}-{number}-{field.name}"
    if isinstance(field, models.FileField):
        path += PurePath(value).suffix
        try:
            with field.storage.open(value) as file:
                value = file.read()
        except FileNotFoundError:
            return "The file is missing from the server."
    archive.writestr(path, bytes(value))
    return path


def _readable(section: _Section) -> dict[str, Any]:
    meta = section.table._meta
    fields = [field for field in belongings.exported_fields(section.table) if field.related_model is not Resident]
    columns = [(field, capfirst(field.verbose_name), dict(field.flatchoices)) for field in fields]
    rows = [
        [
            (label, _in_words(value, choices), isinstance(field, models.FileField) and value.startswith("files/"))
            for field, label, choices in columns
            if (value := row[field.name]) not in (None, "", {}, [])
        ]
        for row in section.rows
    ]
    return {"title": "Profile" if section.table is Resident else capfirst(meta.verbose_name_plural), "rows": rows}


def _in_words(value: Any, choices: dict[Any, Any]) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, date):
        return value.strftime("%d %B %Y, %H:%M" if isinstance(value, datetime) else "%d %B %Y")
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    return str(choices.get(value, value))


def _transcript(turns: list[dict[str, Any]]) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(["Time", "Conversation", "Speaker", "Text"])
    for turn in turns:
        writer.writerow(
            [f"{turn['at']:%Y-%m-%d %H:%M:%S}", turn["conversation"], turn["speaker"], as_text(turn["text"])]
        )
    # The mark tells Excel that it is UTF-8.
    return file.getvalue().encode("utf-8-sig")
