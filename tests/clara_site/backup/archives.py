"""Archives that have been tampered with."""

import hashlib
import json
import sqlite3
import zipfile
from contextlib import closing

from clara_site.backup.archive import BLANK_SEAL, seal
from tests.clara_site.backup.store_home import STORED

FIRST = STORED / "0.1.0.zip"


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, changes=None, *, listed=True, source=FIRST, **manifest_fields):
    """Sealed anew, so that only the checks behind the seal can refuse it. None removes a member."""
    members, changes = members_of(source), changes or {}
    manifest = json.loads(members["manifest.json"]) | manifest_fields
    for name, content in changes.items():
        if listed and content is not None:
            manifest["members"][name] = {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
    with path.open("w+b") as file:
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in {**members, "manifest.json": json.dumps(manifest), **changes}.items():
                if content is not None:
                    archive.writestr(name, content)
            archive.comment = BLANK_SEAL
        seal(file)
    return path


def after_sql(path, statement, *values, source=FIRST):
    database = path.with_suffix(".sqlite3")
    database.write_bytes(members_of(source)["database.sqlite3"])
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(statement, values)
    return repack(path, {"database.sqlite3": database.read_bytes()}, source=source)
