"""Which tables a database has, and bringing it up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.db.utils import ConnectionHandler

Table = type[Model]


class Schema:
    """Of the default database, as it is now."""

    def __init__(self) -> None:
        self._loader = loader = MigrationLoader(connection)
        self.applied = set(loader.applied_migrations)
        squashed = {key for migration in loader.replacements.values() for key in migration.replaces}
        self.unknown = sorted(".".join(key) for key in self.applied - squashed - set(loader.disk_migrations))
        self.is_current = self.applied.issuperset(loader.graph.nodes)

    def tables(self) -> list[Table]:
        """With the columns of its own migrations, so that a home can be backed up before its upgrade."""
        if self.is_current:
            return current_tables()
        state = self._loader.project_state(sorted(self.applied.intersection(self._loader.graph.nodes)))
        return _stored(state.apps.get_models(include_auto_created=True))


def current_tables() -> list[Table]:
    return _stored(apps.get_models(include_auto_created=True))


def bring_up_to_date() -> None:
    if Schema().is_current:
        return
    # One transaction, because Django records a migration after committing it, and a kill between the two is for ever.
    with connection.constraint_checks_disabled(), transaction.atomic():
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


@contextmanager
def as_default_database(file: Path) -> Iterator[None]:
    """For this thread. A second alias would not do: a data migration that names none would reach the home itself."""
    options = {"init_command": "PRAGMA synchronous=OFF"}
    config = {"ENGINE": "django.db.backends.sqlite3", "NAME": file, "OPTIONS": options}
    home, stand_in = connections[DEFAULT_DB_ALIAS], ConnectionHandler({DEFAULT_DB_ALIAS: config})[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = stand_in
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = home
        ContentType.objects.clear_cache()
        stand_in.close()


def _stored(models: list[Table]) -> list[Table]:
    return [model for model in models if model._meta.managed and not model._meta.proxy]
