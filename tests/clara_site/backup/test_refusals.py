"""What a restore refuses before it touches the home."""

import re
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from clara_site.backup import archive, disk, restoring
from clara_site.backup.disk import Refused
from companion.models import Home
from tests.clara_site.backup.archives import FIRST, after_sql, members_of, repack
from tests.clara_site.backup.homes import clara, every_row, files_in
from tests.factories import ResidentFactory, StaffFactory

WHOLE = FIRST.read_bytes()
PHOTO = "uploads/memories/sample.jpg"
NEW_MIGRATION = "INSERT INTO django_migrations (app, name, applied) VALUES ('companion', '9999_later', '2030-01-01')"


@pytest.fixture
def refusal(home, folder):
    def attempt(archive):
        before = every_row(), files_in(folder)
        with pytest.raises(Refused) as refused:
            clara("restore", archive)
        assert (every_row(), files_in(folder)) == before
        assert [path.name for path in folder.iterdir()] == ["secret-key"]
        return str(refused.value)

    return attempt


def flipped(at):
    content = bytearray(WHOLE)
    content[at] ^= 0x01
    return content


DAMAGE = {
    "empty": (lambda path: path.write_bytes(b""), "not a zip archive"),
    "text": (lambda path: path.write_text("name,room\n"), "not a zip archive"),
    "absent": (lambda path: None, "no such file"),
    "folder": (lambda path: path.mkdir(), "not a file"),
    "half": (lambda path: path.write_bytes(WHOLE[: len(WHOLE) // 2]), "cut short"),
    "last byte gone": (lambda path: path.write_bytes(WHOLE[:-1]), "checksum"),
    "flipped": (lambda path: path.write_bytes(flipped(len(WHOLE) // 2)), "checksum"),
    "no manifest": (lambda path: repack(path, {"manifest.json": None}), "manifest.json is missing"),
    "other manifest": (lambda path: repack(path, {"manifest.json": b"[]"}), "manifest.json is not Clara's"),
    "no database": (lambda path: repack(path, {"database.sqlite3": None}), "'database.sqlite3' is missing"),
    "no key": (lambda path: repack(path, {"secret-key": None}), "'secret-key' is missing"),
    "blank key": (lambda path: repack(path, {"secret-key": b"\n"}), "holds no key"),
    "no upload": (lambda path: repack(path, {PHOTO: None}), "sample.jpg' is missing"),
    "unlisted": (lambda path: repack(path, {"uploads/more": b"x"}, listed=False), "not as the manifest lists it"),
    "swapped": (
        lambda path: repack(path, {PHOTO: members_of(FIRST)[PHOTO][::-1]}, listed=False),
        "sample.jpg' does not match its checksum",
    ),
    "no database inside": (lambda path: repack(path, {"database.sqlite3": b"x" * 999}), "not Clara's database"),
    "newer format": (lambda path: repack(path, format=999, rows="of another shape"), "newer release"),
    "newer release": (lambda path: repack(path, release="999.0.0"), "newer release"),
    "newer migration": (lambda path: after_sql(path, NEW_MIGRATION), "newer release.*9999_later"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_archive_is_refused_with_its_cause(refusal, tmp_path, damage):
    make, cause = DAMAGE[damage]
    make(tmp_path / "home.zip")

    assert re.search(cause, refusal(tmp_path / "home.zip"))


def test_no_member_can_leave_its_folder(refusal, tmp_path):
    outside = tmp_path / "outside"
    for name in ("../outside", "uploads/../../../outside", str(outside), f"uploads/{outside}", "clara.sqlite3"):
        assert "unsafe path" in refusal(repack(tmp_path / "home.zip", {name: b"x"}))
    assert not outside.exists()


def test_a_changed_bit_in_any_header_is_noticed(tmp_path):
    path = tmp_path / "home.zip"
    for at in [*range(80), *range(WHOLE.index(b"PK\x01\x02", -1000), len(WHOLE))]:
        path.write_bytes(flipped(at))
        with pytest.raises(Refused, match=r"damaged|not a Clara backup"), archive.opened(path):
            pass


@pytest.mark.parametrize("person", [ResidentFactory, StaffFactory])
def test_a_home_with_people_is_left_alone(refusal, person):
    person()

    assert "not empty" in refusal(FIRST)


@pytest.mark.parametrize(
    ("module", "limit", "value", "cause"),
    [
        (disk, "SPARE_BYTES", 2**62, "not enough space"),
        (archive, "MOST_MEMBERS", 2, "can hold 2 files"),
        (archive, "MANIFEST_BYTES", 100, "over the limit"),
    ],
)
def test_an_archive_over_a_limit_is_not_unpacked(refusal, monkeypatch, module, limit, value, cause):
    monkeypatch.setattr(module, limit, value)

    assert cause in refusal(FIRST)


def test_a_home_whose_server_is_running_is_left_alone(home, folder, monkeypatch):
    def beat(*_):
        # Ahead, as another machine's clock may be.
        Home.objects.update(escalation_ran_at=timezone.now() + timedelta(hours=1))

    beat()
    monkeypatch.setattr(restoring, "time", SimpleNamespace(monotonic=lambda: 0, sleep=beat))

    with pytest.raises(Refused, match="Clara is running on this home"):
        clara("restore", FIRST)
    assert not restoring.has_people()


def test_a_server_that_has_just_stopped_is_waited_out(home, monkeypatch):
    Home.objects.update(escalation_ran_at=timezone.now() + timedelta(hours=1))
    slept = []
    monkeypatch.setattr(restoring, "time", SimpleNamespace(monotonic=lambda: sum(slept), sleep=slept.append))

    restoring.require_stopped()

    assert sum(slept) == pytest.approx(restoring.SILENT_FOR.total_seconds(), abs=0.3)
