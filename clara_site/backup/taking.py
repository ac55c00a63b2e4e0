"""The steps of a backup."""

import os
from dataclasses import dataclass
from pathlib import Path

from django.utils import timezone

from clara_site.backup import disk, layout, rows, schema, snapshot, uploads, writing
from clara_site.backup.errors import Refused, explained
from clara_site.backup.manifest import Manifest

ATTEMPTS = 3


@dataclass(frozen=True)
class Backup:
    manifest: Manifest
    # Uploads that the home names but had already lost.
    lost: list[str]


def back_up(destination: Path) -> Backup:
    with explained(f"Cannot back up to {destination}"):
        # Through a link, to the file that it stands for. `Path.resolve` has no OSError for a loop.
        path = Path(os.path.realpath(destination))
        writing.check_destination(path)
        with disk.workspace() as folder:
            made_at = timezone.now()
            tables, held, lost = _gather(folder)
            with snapshot.connect(folder / layout.DATABASE) as database:
                counts = {table._meta.db_table: rows.count(database, table) for table in tables}
            files = {member: folder / member for member in [layout.DATABASE, *sorted(held)]}
            files[layout.SECRET] = layout.place_of(layout.SECRET)
            files |= {name: layout.place_of(name) for name in layout.OPTIONAL if layout.place_of(name).exists()}
            return Backup(writing.write(path, files, counts, made_at), sorted(lost))


def _gather(folder: Path) -> tuple[list[schema.Table], set[str], set[str]]:
    """A snapshot, with the uploads of the same instant."""
    for _ in range(ATTEMPTS):
        # First, so that a file outlives a row that is deleted just after the snapshot.
        before = uploads.hold(uploads.on_disk(), folder)
        tables = snapshot.take(folder / layout.DATABASE)
        with schema.as_default_database(folder / layout.DATABASE):
            named = uploads.in_database(tables)
        held = uploads.hold(named, folder)
        lost = named - held
        # A file that came and went meanwhile is no longer named by the home, and a later snapshot will not need it.
        if not lost or lost <= uploads.in_database(tables):
            # Files that no row names go too, unless they have just been deleted, as an erased resident's are.
            return tables, held | (before & uploads.on_disk()), lost
    raise Refused(f"Uploads came and went during {ATTEMPTS} snapshots in a row. Try again when the home is quieter.")
