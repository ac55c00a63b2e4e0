"""Holding on to uploads while the server goes on adding and deleting them."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db.models import FileField

from clara_site.backup import layout
from clara_site.backup.errors import Refused
from clara_site.backup.schema import Table


def on_disk() -> set[str]:
    """As an archive names them."""
    root = Path(settings.MEDIA_ROOT)
    paths = (Path(folder, name) for folder, _, names in os.walk(root) for name in names)
    return {layout.UPLOADS + path.relative_to(root).as_posix() for path in paths if path.is_file()}


def in_database(tables: list[Table]) -> set[str]:
    members = set()
    for table in tables:
        for field in table._meta.local_concrete_fields:
            if isinstance(field, FileField):
                names = table._base_manager.order_by().values_list(field.name, flat=True)
                members |= {layout.UPLOADS + name for name in names if name}
    return members


def hold(members: set[str], folder: Path) -> set[str]:
    """Links them into the folder, and gives those that are there. An upload is never rewritten, so a link is a copy."""
    for member in members:
        # Python spells the bytes of a name that is not UTF-8 as surrogates, which a zip cannot hold.
        if not layout.is_safe(member) or member != member.encode(errors="replace").decode():
            raise Refused(f"An archive cannot hold the name {member!r}. Rename or remove that file.")
        held, source = folder / member, layout.place_of(member).resolve()
        if not held.exists():
            held.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):
                _link(source, held)
    return {member for member in members if (folder / member).exists()}


def _link(source: Path, held: Path) -> None:
    try:
        held.hardlink_to(source)
    except OSError:
        # Another disk, or one without links.
        shutil.copyfile(source, held)
