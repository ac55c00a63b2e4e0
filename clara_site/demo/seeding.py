"""Filling an empty home with the fictional cast."""

import json
import secrets
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from caregivers.models import User
from caregivers.residents.actions import write_note
from clara_site.demo import circles, documents, knowledge, screening
from clara_site.demo.cast import CAST
from clara_site.demo.history import DAYS, live_two_weeks
from companion.devices.actions import add_device
from companion.models import Home, Resident, Unit

_COLUMNS = (
    "record_id",
    "first_name",
    "last_name",
    "preferred_name",
    "date_of_birth",
    "room",
    "poor_sight",
    "poor_hearing",
)


def is_empty() -> bool:
    return not User.objects.exists() and not Resident.objects.exists()


@transaction.atomic
def seed() -> None:
    """All or nothing: half a demo would pass for a real home."""
    Home.objects.filter(pk=Home.load().pk).update(**CAST["home"], is_demo=True, setup_code_digest="")
    chosen = {part["username"]: secrets.token_urlsafe(12) for part in CAST["staff"]}
    staff = {part["username"]: _hire(part, chosen[part["username"]]) for part in CAST["staff"]}
    for part in CAST["resident"]:
        live_two_weeks(_admit(part, staff["nurse"]), part, staff)
    for feature in (circles, knowledge, documents, screening):
        feature.seed(staff)
    _password_file().touch(mode=0o600)
    _password_file().write_text(json.dumps(chosen))


def passwords() -> dict[str, str]:
    """Kept in the clear so that every start can print them. They guard nothing real."""
    return json.loads(_password_file().read_text()) if _password_file().exists() else {}


def _password_file() -> Path:
    return Path(settings.CLARA_DATA_DIR) / "demo-passwords.json"


def _unit(name: str) -> Unit:
    return Unit.objects.get_or_create(name=name)[0]


def _hire(part: dict[str, Any], password: str) -> User:
    user = User.objects.create_user(part["username"], password, name=part["name"], role=part["role"])
    user.units.set([_unit(name) for name in part["units"]])
    return user


def _admit(part: dict[str, Any], nurse: User) -> Resident:
    resident = Resident.objects.create(
        unit=_unit(part["unit"]),
        consent=Resident.Consent.GIVEN,
        outside_model_consent=True,
        consent_recorded_by=nurse,
        consent_recorded_at=timezone.now() - timedelta(days=DAYS + 1),
        **{key: part[key] for key in _COLUMNS if key in part},
    )
    add_device(resident=resident, name="Bedside tablet", actor=nurse)
    resident.devices.update(paired_at=resident.consent_recorded_at)
    for name, relation, living in part["key_people"]:
        resident.key_people.create(name=name, relation=relation, living=living)
    for topic, fit_for_group in part["comfort_topics"]:
        resident.comfort_topics.create(topic=topic, fit_for_group=fit_for_group)
    for topic in part["avoided_topics"]:
        resident.avoided_topics.create(topic=topic)
    for days_ago, reader, text in part["notes"]:
        written = timezone.now() - timedelta(days=days_ago)
        marks = {"for_clara": reader == "clara", "for_family": reader == "family"}
        write_note(resident=resident, text=text, actor=nurse, now=written, **marks)
    return resident
