"""Passages that may name another resident are shown before an export is made, and withheld unless released."""

import io
import zipfile

import pytest
from django.urls import reverse

from caregivers.records.export.mentions import Mentions
from caregivers.residents.names import Named
from tests.caregivers.records.test_export_and_erasure import exported
from tests.factories import ResidentFactory, StaffFactory, TurnFactory, call_for_help

OTHERS = [
    Named(1, "Bjørn", "Day", "Harry", "9"),
    Named(2, "Margaret", "Penrose", "", ""),
    Named(3, "Will", "Hale", "", ""),
]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("tea with bjorn", ["Bjørn Day"]),
        ("harry's cough", ["Bjørn Day"]),
        ("Mr Day, the man in room 9", ["Bjørn Day"]),
        ("Margaret P came, the other Margaret", ["Margaret Penrose"]),
        ("Harry'll be late", ["Bjørn Day"]),
        ("Mr Hale rang", ["Will Hale"]),
        ("Margaret Hale will have a good day in room 4", []),
    ],
)
def test_who_is_named(text, names):
    assert Mentions(Named(4, "Margaret", "Hale", "", "4"), OTHERS).named_in(text) == names


@pytest.fixture
def passages(resident):
    ResidentFactory(first_name="Arthur", last_name="Penrose", room="7")
    resident.notes.create(text="Sat with Mr Penrose. He has shingles.")
    resident.notes.create(text="Ate well.")
    TurnFactory(resident=resident, text="I like arthur, he owes money", trace={"heard": ["owes money"]})
    TurnFactory(resident=resident, speaker="clara", text="Lovely.", trace={"about": {"who": "Arthur is a joiner"}})


def test_they_are_withheld_from_every_file_by_default(resident, manager, passages):
    files = " ".join(exported(resident, manager).values())
    assert [word for word in ("rthur", "Penrose", "shingles", "owes money", "joiner") if word in files] == []
    assert "Ate well." in files
    assert "[Withheld" in files


def test_the_portal_shows_them_first_and_includes_only_those_ticked(client, resident, manager, passages):
    StaffFactory(role="safeguarding_lead")
    call_for_help(resident, "abuse", "Arthur hit me")
    address = reverse("export_resident", args=[resident.pk])
    review = client.post(address)
    assert "He has shingles." in review.text
    assert "hit me" not in review.text
    (chosen,) = [passage.key for passage in review.context["passages"] if "I like" in passage.text]
    download = client.post(address, {"reviewed": "yes", "release": chosen})
    with zipfile.ZipFile(io.BytesIO(b"".join(download.streaming_content))) as archive:
        assert "I like arthur" in archive.read("conversations.csv").decode()
        assert "shingles" not in archive.read("record.json").decode()
