"""System checks for a home in which a resident could call and nobody would be told."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core import checks
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor

from caregivers.models import Channel, Role, User
from companion.models import Resident
from companion.providers import embedding_files
from companion.runtime import configured

CHANNELS = "Channels are under Admin, Alert channels."
STAFF = "Accounts are under Settings, Staff."
HEARING = "It comes with Clara, so install Clara again and restart it."
EMBEDDER = "`clara serve` keeps trying to fetch it. Without the internet, run `clara setup --model-dir FOLDER`."


@checks.register("clara")
def somebody_would_be_told(**options: Any) -> list[checks.CheckMessage]:
    """Silent until the home is set up and someone lives in it."""
    try:
        return list(_gaps()) if _is_set_up() else []
    except Error as error:
        cause = str(error).partition("\n")[0]
        return [checks.Warning(f"The database cannot be read: {cause}", "Check DATABASE_URL.", id="clara.W001")]


def _is_set_up() -> bool:
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def _gaps() -> Iterator[checks.CheckMessage]:
    here = Resident.objects.filter(presence=Resident.Presence.HERE)
    if not here.exists():
        return
    staff = [user for user in User.objects.filter(is_active=True) if user.gives_care]
    roles = {user.role for user in staff}
    if not staff:
        yield checks.Warning("Nobody would be told of an alert: no care staff have an account.", STAFF, id="clara.W002")
    elif not roles & {Role.MANAGER, Role.SAFEGUARDING_LEAD}:
        problem = "Nobody would be told what a safeguarding alert is about: there is no lead and no manager."
        yield checks.Warning(problem, STAFF, id="clara.W003")

    channels = list(Channel.objects.filter(is_active=True))
    prompt_for = {channel.unit_id for channel in channels if channel.reach == 0}
    units = dict(here.exclude(unit=None).values_list("unit", "unit__name"))
    slow = sorted(name for unit, name in units.items() if not {unit, None} & prompt_for)
    if not channels:
        problem = "With no screen open, nobody would be told of an alert: no outside channel is in use."
        yield checks.Warning(problem, f"Add a pager, phone or chat room. {CHANNELS}", id="clara.W004")
    elif slow or not prompt_for:
        problem = f"With no screen open, nobody would be told at once of an alert in {', '.join(slow) or 'the home'}."
        yield checks.Warning(problem, f"Set a channel to send at once. {CHANNELS}", id="clara.W005")
    for channel in channels:
        last = channel.deliveries.exclude(finished_at=None).order_by("-pk").first()
        if last and not last.succeeded:
            outcome = "did not reach all of its recipients" if last.reached else "did not arrive"
            problem = f"The last alert sent to the channel {channel.name!r} {outcome}."
            yield checks.Warning(problem, f"Test its address. {CHANNELS}", id="clara.W006")

    yield from missing_models()


def missing_models() -> Iterator[checks.CheckMessage]:
    if not configured.hearing_works():
        yield checks.Warning(configured.WEAKENED, HEARING, id="clara.W008")
    if not embedding_files.is_installed(settings.CLARA_EMBEDDING_DIR):
        yield checks.Warning(configured.NO_EMBEDDER, EMBEDDER, id="clara.W007")
