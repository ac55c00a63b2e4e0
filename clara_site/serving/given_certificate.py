"""Finding what is wrong with an operator's certificate, in words that say which file to mend."""

import ssl
from pathlib import Path

from django.core.management import CommandError

PEM_BYTES = 1024 * 1024


def check_certificate(certificate: Path, key: Path | None) -> None:
    for flag, path, label in (("--certfile", certificate, "CERTIFICATE"), ("--keyfile", key, "PRIVATE KEY")):
        try:
            with (path or certificate).open("rb") as file:
                contents = file.read(PEM_BYTES)
        except OSError as error:
            raise CommandError(f"{flag}: cannot read {path} ({error.strerror}).") from error
        if f"{label}-----".encode() not in contents:
            raise CommandError(f"{flag}: {path or certificate} holds no {label.lower()} in PEM form.")

    def refuse_passphrase() -> str:
        raise CommandError("--keyfile: the key has a passphrase, so Clara could not restart unattended.")

    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, refuse_passphrase)
    except ssl.SSLError as error:
        cause = "the key is not this certificate's" if "MISMATCH" in str(error) else error
        raise CommandError(f"--certfile and --keyfile cannot be used: {cause}.") from error
