"""The passages of a resident's export that may name another resident."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from typing import Any

from django.db import models
from django.utils.text import capfirst

from caregivers.models import AuditEntry
from caregivers.records.belongings import exported_fields
from caregivers.records.export.mentions import Mentions
from caregivers.residents.names import Named
from companion.models import Resident, Turn

WITHHELD_PASSAGE = "[Withheld: this mentions another person.]"
_PERSON = ("pk", "first_name", "last_name", "preferred_name", "room")
_CALLED: dict[type[models.Model], str] = {Resident: "Profile", Turn: "Message"}
Row = dict[str, Any]


@dataclass(frozen=True)
class ExportPassage:
    text: str
    found_in: str
    names: list[str]

    @property
    def key(self) -> str:
        """Made from the words, so that a choice cannot pass to a text that has changed since it was reviewed."""
        return sha256(self.text.encode()).hexdigest()[:24]


class Review:
    """A passage is a whole note or message, since its later sentences go on about the person without the name."""

    def __init__(self, resident: Resident) -> None:
        others = Resident.objects.exclude(pk=resident.pk).values_list(*_PERSON)
        subject = Named(*(getattr(resident, name) for name in _PERSON))
        self._named_in = cache(Mentions(subject, [Named(*row) for row in others]).named_in)

    def passages(self, tables: Iterable[tuple[type[models.Model], list[Row]]]) -> list[ExportPassage]:
        """Each text once. The workings behind a passage are not listed, because they follow its fate."""
        found: dict[str, ExportPassage] = {}
        for table, rows in tables:
            texts, workings = _columns(table)
            found_in = _CALLED.get(table) or str(capfirst(table._meta.verbose_name))
            for row in rows:
                for text in self._naming(row[name] for name in texts) or self._naming(row[name] for name in workings):
                    found.setdefault(text, ExportPassage(text, found_in, self._named_in(text)))
        return list(found.values())

    def withhold(self, table: type[models.Model], rows: list[Row], released: set[str]) -> None:
        """Replaces, in place, every passage whose text is not among those released."""
        texts, workings = _columns(table)
        for row in rows:
            withheld = [name for name in texts if self._is_withheld(row[name], released)]
            row.update(dict.fromkeys(withheld, WITHHELD_PASSAGE))
            # A message's workings quote it in pieces, and not every piece has the name in it.
            row.update({name: None if withheld else self._without(row[name], released) for name in workings})

    def _naming(self, values: Iterable[Any]) -> list[str]:
        return [text for value in values for text in _texts_in(value) if self._named_in(text)]

    def _is_withheld(self, text: str | None, released: set[str]) -> bool:
        return bool(text and text not in released and self._named_in(text))

    def _without(self, value: Any, released: set[str]) -> Any:
        if isinstance(value, dict):
            return {self._without(key, released): self._without(item, released) for key, item in value.items()}
        if isinstance(value, list):
            return [self._without(item, released) for item in value]
        return WITHHELD_PASSAGE if isinstance(value, str) and self._is_withheld(value, released) else value


def _columns(table: type[models.Model]) -> tuple[list[str], list[str]]:
    """The columns of free text, and those of JSON. The audit log names only staff."""
    fields = [] if table is AuditEntry else [field for field in exported_fields(table) if not field.choices]
    return (
        [field.name for field in fields if isinstance(field, models.CharField | models.TextField)],
        [field.name for field in fields if isinstance(field, models.JSONField)],
    )


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts_in(item)
