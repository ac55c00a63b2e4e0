"""How long a full roster takes to import, and how long another writer has to wait meanwhile."""

import csv
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from openpyxl import Workbook

from caregivers.admissions.roster.values import MAX_ROWS

CLARA = Path(sys.executable).with_name("clara")


def rows(floor: int) -> list[list[str]]:
    people = [
        [f"{n:06}", f"Ann{n}", f"Lee{n}", f"{n % 28 + 1}/{n % 12 + 1}/{1925 + n % 30}", f"{floor}-{n}", f"Unit {n % 9}"]
        for n in range(MAX_ROWS)
    ]
    return [["Id", "First name", "Last name", "Date of birth", "Room", "Unit"], *people]


def measure(label: str, roster: Path) -> None:
    database = sqlite3.connect(roster.with_name("clara.sqlite3"), timeout=60, isolation_level=None)
    began, longest, spent = time.monotonic(), 0.0, _processor_time()
    with subprocess.Popen([CLARA, "import_residents", roster], stdout=subprocess.DEVNULL) as command:
        while command.poll() is None:
            asked = time.monotonic()
            database.executescript("BEGIN IMMEDIATE; COMMIT")
            longest = max(longest, time.monotonic() - asked)
            time.sleep(0.02)
    if command.returncode:
        sys.exit(f"{label}: the import failed")
    print(
        f"{label}: {time.monotonic() - began:.1f} s, {_processor_time() - spent:.1f} s of processor time; "
        f"another writer waited at most {longest:.2f} s"
    )


def _processor_time() -> float:
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CLARA_DATA_DIR"] = folder
        os.environ.pop("DATABASE_URL", None)
        subprocess.run([CLARA, "migrate", "-v0"], check=True)
        text, sheet = Path(folder, "roster.csv"), Path(folder, "roster.xlsx")
        with text.open("w", newline="") as file:
            csv.writer(file).writerows(rows(floor=1))
        workbook = Workbook(write_only=True)
        page = workbook.create_sheet()
        for row in rows(floor=2):
            page.append(row)
        workbook.save(sheet)
        measure(f"{MAX_ROWS:,} new, from CSV", text)
        measure(f"{MAX_ROWS:,} updated, from XLSX", sheet)


if __name__ == "__main__":
    main()
