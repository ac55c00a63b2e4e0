"""Pairing a tablet with a resident, and ending that."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from companion import credentials
from companion.devices.queries import held_devices
from companion.models import Device, PairingCode, PairingFailure, Resident
from companion.runtime import nudges

CODE_LIFE = timedelta(minutes=10)
GUESSES_PER_ADDRESS = 8
GUESSES_IN_ALL = 200
GUESS_WINDOW = timedelta(minutes=10)


class PairingRefusal(Exception):
    pass


class TooManyGuesses(PairingRefusal):
    pass


@transaction.atomic
def make_pairing_code(*, resident: Resident, actor: Any) -> str:
    """Replaces any earlier code for this resident."""
    code = credentials.new_code(groups=2)
    resident.pairing_codes.all().delete()
    resident.pairing_codes.create(
        code_digest=credentials.code_digest(code), made_by=actor, expires_at=timezone.now() + CODE_LIFE
    )
    return code


def pair_device(*, code: str, address: str, replacing: str = "") -> tuple[Resident, str]:
    """Spends the code, and returns its resident and the new token. `replacing` is the token that the tablet had."""
    now = timezone.now()
    with transaction.atomic():
        PairingFailure.objects.filter(at__lt=now - GUESS_WINDOW).delete()
        failures = PairingFailure.objects.all()
        if failures.filter(address=address).count() >= GUESSES_PER_ADDRESS or failures.count() >= GUESSES_IN_ALL:
            raise TooManyGuesses("Too many wrong codes. Please wait ten minutes and try again.")
        usable = PairingCode.objects.filter(code_digest=credentials.code_digest(code), expires_at__gt=now)
        found = usable.select_related("resident", "made_by").first()
        if found and usable.delete()[0]:
            give_up_token(token=replacing, actor=found.made_by)
            return found.resident, add_device(resident=found.resident, name="Tablet", actor=found.made_by)
        PairingFailure.objects.create(address=address)
    raise PairingRefusal("That code is wrong, used or out of date. Please make a new one in the portal.")


def add_device(*, resident: Resident, name: str, actor: Any = None) -> str:
    token = credentials.new_token()
    resident.devices.create(name=name, token_digest=credentials.digest(token), paired_by=actor)
    return token


@transaction.atomic
def revoke_device(*, device: Device, actor: Any) -> None:
    """Also ends a device that is only paused while its resident is away, so that their return does not restore it."""
    held_devices().filter(pk=device.pk).update(revoked_at=timezone.now(), revoked_by=actor)
    nudges.nudge(nudges.resident_group(device.resident_id))


def give_up_token(*, token: str, actor: Any = None) -> None:
    """A browser holds one token. Once it takes another, staff must not believe that the first can still call."""
    if device := Device.objects.filter(token_digest=credentials.digest(token)).first():
        revoke_device(device=device, actor=actor)


@transaction.atomic
def mark_seen(*, device_ids: Collection[int]) -> None:
    # Skipping locked rows means that two processes marking the same tablets cannot deadlock.
    free = Device.objects.filter(pk__in=device_ids).order_by().select_for_update(skip_locked=True)
    Device.objects.filter(pk__in=free.values("pk")).update(seen_at=timezone.now())


def report_microphone(*, device_id: int, state: str) -> None:
    Device.objects.filter(pk=device_id).exclude(microphone=state).update(microphone=state)
