"""Codes from an authenticator app, and the recovery codes that stand in for a lost phone."""

from django.db import transaction
from django.db.models import F
from django_otp.plugins.otp_totp.models import TOTPDevice

from caregivers import audit
from caregivers.models import User
from caregivers.models.staff import RecoveryCode
from companion import credentials

RECOVERY_CODES = 8


@transaction.atomic
def begin(*, user: User) -> TOTPDevice:
    """Always a new key: someone else may have seen one that was left on a screen."""
    TOTPDevice.objects.filter(user=user, confirmed=False).delete()
    return TOTPDevice.objects.create(user=user, name="Authenticator app", confirmed=False)


@transaction.atomic
def confirm(*, user: User, app: TOTPDevice, code: str) -> bool:
    """Switches two-step sign-in on, and signs out every browser that got in without it."""
    app.throttle_reset(commit=False)
    if not app.verify_token("".join(code.split())):
        return False
    app.confirmed = True
    app.save(update_fields=["confirmed"])
    User.objects.filter(pk=user.pk).update(session_version=F("session_version") + 1)
    user.refresh_from_db(fields=["session_version"])
    audit.changed(user, "switched on two-step sign-in")
    # No nudge: this browser's own socket would leave for the board before the recovery codes were shown.
    return True


@transaction.atomic
def new_recovery_codes(*, user: User) -> list[str]:
    codes = [credentials.new_code(groups=3) for _ in range(RECOVERY_CODES)]
    user.recovery_codes.all().delete()
    RecoveryCode.objects.bulk_create(
        RecoveryCode(user=user, code_digest=credentials.code_digest(code)) for code in codes
    )
    audit.changed(user, "made new recovery codes")
    return codes


@transaction.atomic
def spend_code(*, user: User, code: str) -> bool:
    """Either kind of code works once."""
    if user.recovery_codes.filter(code_digest=credentials.code_digest(code)).delete()[0]:
        audit.changed(user, "used a recovery code")
        return True
    app = TOTPDevice.objects.select_for_update().filter(user=user, confirmed=True).first()
    return app is not None and app.verify_token("".join(code.split()))


@transaction.atomic
def switch_off(*, user: User, actor: User | str) -> None:
    user.recovery_codes.all().delete()
    if TOTPDevice.objects.filter(user=user).delete()[0]:
        audit.changed(actor, f"switched off two-step sign-in for {user.username}")
