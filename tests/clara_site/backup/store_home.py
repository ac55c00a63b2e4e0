"""Makes a release's stored home: the demo, with a row added to every table that it leaves empty.

python -m tests.clara_site.backup.store_home   writes stored/RELEASE.zip, unless it exists

Once released, an archive is never made again. It stands for the backups that homes already have.
"""

import io
import os
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from PIL import Image

from benchmarks.model import FOLDER

STORED = Path(__file__).with_name("stored")

# The tests know these. They open nothing but the fictional home.
STAFF_TOKEN = "clara_stored-home-staff"
DEVICE_TOKEN = "clara_stored-home-device"
SESSION_KEY = "storedhomesession000000000000000"
TOTP_KEY = "3132333435363738393031323334353637383930"
MOMENT = datetime(2026, 3, 29, 1, 2, 3, 456789, UTC)
WORDS = "Zoë’s café 🌹\ttab\nline \\N back\\slash"
TRACE = {"words": WORDS, "nested": [1, 0.1, None, True, {"empty": []}], "big": 2**53 + 1}
# A turn with this id was deleted.
LAST_TURN_ID = 5000


def table(label):
    return apps.get_model(label)._base_manager


def fill_staff_tables(nurse):
    from django.contrib.sessions.backends.db import SessionStore

    from companion.credentials import digest

    table("caregivers.ApiToken").create(user=nurse, token_digest=digest(STAFF_TOKEN))
    table("caregivers.RecoveryCode").create(user=nurse, code_digest=digest("recovery"))
    table("caregivers.Station").create(user=nurse, token_digest=digest("station"))
    table("caregivers.RosterUpload").create(user=nurse, expires_at=MOMENT, headings=["Name"], rows=[["Zoë"]])
    table("otp_totp.TOTPDevice").create(user=nurse, name="Authenticator app", key=TOTP_KEY)
    session = SessionStore().encode({"_auth_user_id": str(nurse.pk)})
    table("sessions.Session").create(session_key=SESSION_KEY, session_data=session, expire_date=MOMENT.replace(2200))
    permission = table("auth.Permission").get(codename="view_resident")
    table("auth.Group").create(name="Readers").permissions.add(permission)
    table("admin.LogEntry").create(user=nurse, content_type=permission.content_type, object_id="1", action_flag=2)
    table("axes.AccessLog").create(username="nurse", ip_address="2001:db8::1")
    table("axes.AccessFailureLog").create(username="nobody", ip_address="192.0.2.1")
    attempt = table("axes.AccessAttempt").create(username="nobody", ip_address="192.0.2.1", failures_since_start=1)
    table("axes.AccessAttemptExpiration").create(access_attempt=attempt, expires_at=MOMENT)


def fill_care_tables(nurse, resident):
    from django.core.files.base import ContentFile

    from companion.credentials import digest

    said = {"resident": resident, "conversation": resident.conversations.last(), "speaker": "resident"}
    turn = table("companion.Turn").create(**said, message_id="sample", text=WORDS, at=MOMENT, trace=TRACE, distress=0.1)
    table("companion.Turn").create(**said, pk=LAST_TURN_ID).delete()
    resident.devices.update(token_digest=digest(DEVICE_TOKEN))
    table("companion.PairingCode").create(resident=resident, code_digest=digest("code"), expires_at=MOMENT)
    table("companion.PairingFailure").create(address="192.0.2.1")
    table("companion.Tally").create(name="clara_unstored_messages", value=1)
    # Far off, so that serving the home raises no alert.
    waiting = table("companion.Turn").filter(resident__record_id="demo-6", speaker="resident").last()
    table("companion.Check").create(
        resident=waiting.resident, turn=waiting, category="pain", due_at=MOMENT.replace(2200)
    )
    table("caregivers.Flag").create(turn=resident.turns.filter(speaker="clara").last(), reason="other")
    table("caregivers.HandoverTick").create(turn=turn, ticked_by=nurse)
    table("caregivers.RetiredCase").create(turn=turn, retired_by=nurse)
    table("caregivers.BaselineWatch").create(resident=resident, state="watched", looked_at=MOMENT)
    channel = table("caregivers.Channel").create(name="Pager", address="json://pager.invalid", is_active=False)
    alert = table("companion.Alert").last()
    table("caregivers.Delivery").create(alert=alert, channel=channel, ring=1, finished_at=MOMENT, succeeded=True)
    table("moderator.ComfortFeedback").create(member=table("moderator.Member").first(), topic="roses", helped=True)
    table("caregivers.Erasure").create(resident_number=999)
    photo = io.BytesIO()
    Image.new("RGB", (32, 24), "salmon").save(photo, "JPEG")
    table("companion.Memory").first().photo.save("sample.jpg", ContentFile(photo.getvalue()))


def main():
    with tempfile.TemporaryDirectory() as folder:
        for name in [name for name in os.environ if name.startswith(("CLARA_", "DATABASE_URL", "REDIS_URL"))]:
            del os.environ[name]
        os.environ.update(CLARA_DATA_DIR=folder, CLARA_VOICE="false", DJANGO_SETTINGS_MODULE="clara_site.settings")
        django.setup()
        from clara_site.backup.archive import RELEASE
        from clara_site.backup.database import current_tables

        if (archive := STORED / f"{RELEASE}.zip").exists():
            sys.exit(f"{archive} exists already.")
        call_command("setup", demo=True, model_dir=FOLDER, stdout=io.StringIO())
        call_command("report", "How has she been this week?", resident="demo-1", stdout=io.StringIO())
        nurse = table(settings.AUTH_USER_MODEL).get(username="nurse")
        fill_staff_tables(nurse)
        fill_care_tables(nurse, table("companion.Resident").get(record_id="demo-1"))
        if empty := [model._meta.label for model in current_tables() if not model._base_manager.exists()]:
            sys.exit(f"Add a row here for: {', '.join(empty)}")
        call_command("backup", archive)


if __name__ == "__main__":
    main()
