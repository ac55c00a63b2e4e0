"""Importing a roster, by the command and in the portal."""

import io
import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse


def import_text(path, text, *flags):
    path.write_text(text)
    out = io.StringIO()
    try:
        call_command("import_residents", str(path), "--json", *flags, stdout=out)
    except CommandError:
        return json.loads(out.getvalue()) | {"failed": True}
    return json.loads(out.getvalue())


def upload(client, text):
    return client.post(reverse("import_roster"), {"file": SimpleUploadedFile("roster.csv", text.encode())})
