import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caregivers.assistant.library.documents.formats import read_document
from caregivers.assistant.library.documents.layout import PrintedLine, blocks_of
from caregivers.assistant.library.documents.reading import MOST_BYTES, UnreadableDocument
from tests.caregivers.assistant.library import files
from tests.caregivers.assistant.library.files import FIRE

PAGE = f"""<title>Intranet</title><meta name=date content=2026-06-01><nav>Menu</nav><script>track()</script>
<h1>Fire safety</h1><p>Reviewed: June 2026<p hidden>Use the lift.<h2>Assembly point</h2><div>{FIRE}</div>"""
PLAIN = f"Fire safety\r\nReviewed: June 2026\r\n\r\nAssembly point\r\n--------\r\n{FIRE}\r\n"
FRONT_MATTER = f"---\ntitle: 'Fire safety'\ndate: June 2026\ntags: [a]\n---\n## Assembly point\n{FIRE}\n## Next\nMore."


def parts(reading):
    return [(section.heading, section.page, section.text) for section in reading.sections]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", files.policy()),
        ("a.MD", FRONT_MATTER.encode("utf-8-sig")),
        ("a.html", PAGE.encode()),
        ("a.txt", PLAIN.encode("utf-16")),
        ("a.pdf", files.pdf([(20, "Fire safety"), "Reviewed: June 2026", (14, "Assembly point"), FIRE])),
    ],
    ids=["markdown", "front matter", "html", "text", "pdf"],
)
def test_title_date_and_heading_are_kept(name, content):
    reading = read_document(name, content)
    assert (reading.title, reading.date) == ("Fire safety", "June 2026")
    assert (reading.sections[0].heading, reading.sections[0].text) == ("Assembly point", FIRE)


def test_word_keeps_pages_lists_and_tables_and_leaves_out_hidden_text():
    reading = read_document("a.docx", files.word())
    assert (reading.title, reading.date) == ("Fire safety", "June 2026")
    assert parts(reading) == [
        ("On the alarm", 1, "- Close the doors.\n- Do not use the lift."),
        ("Assembly point", 2, f"{FIRE}\n\nZone: Garden; Exit: East door; Warden: The nurse"),
    ]


def test_a_sentence_over_a_page_break_stays_whole_without_the_header_or_page_number():
    bodies = ["Whatever anyone tells you on the day, you must never", "use the lift in a fire.", FIRE]
    pages = [["Birch House handbook", body, f"Page {n} of 3"] for n, body in enumerate(bodies, 1)]
    seen = []
    reading = read_document("a.pdf", files.pdf(*pages), lambda *progress: seen.append(progress))
    assert parts(reading) == [("", 1, f"{bodies[0]} {bodies[1]}"), ("", 3, FIRE)]
    assert seen == [(1, 3), (2, 3), (3, 3)]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", files.scan, "scanned"),
        ("a.pdf", lambda: files.pdf([FIRE], password="secret"), "encrypted"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.pdf", lambda: files.pdf([FIRE])[:200], "corrupt"),
        ("a.docx", lambda: files.word()[:9000], "corrupt"),
        ("a.txt", lambda: bytes(range(256)) * 9, "corrupt"),
        ("a.html", lambda: b"<div>" * 5000 + b"Deep.", "corrupt"),
        ("a.txt", lambda: b"a" * (MOST_BYTES + 1), "25 MB"),
        ("a.pdf", lambda: files.pdf(*[[]] * 1001), "1,000 pages"),
        ("a.docx", files.swollen_word, "unpacks"),
        ("a.pdf", lambda: files.pdf([" " * 9_000_000]), "unpacks"),
        ("a.xlsx", lambda: b"PK", "not a PDF, DOCX"),
        ("a.md", lambda: b"", "empty"),
        ("a.html", lambda: b"<script>only()</script>", "no text"),
    ],
)
def test_a_file_is_refused_with_its_cause(name, make, cause):
    with pytest.raises(UnreadableDocument, match=cause):
        read_document(name, make())


@given(
    st.sampled_from(["a.md", "a.txt", "a.html", "a.pdf"]),
    st.lists(st.sampled_from([*"#-|\n\f\0 ", "---", "Word", "Date: x", "<li>", "<table><tr>", "<h1>", "%PDF-", "é"])),
)
def test_any_file_is_read_or_refused(name, pieces):
    with contextlib.suppress(UnreadableDocument):
        assert all(one.text and "\0" not in one.text for one in read_document(name, "".join(pieces).encode()).sections)


def test_an_indent_after_a_colon_is_a_list_when_the_bullets_are_drawn():
    placed = [("On the alarm:", 50), ("Close the doors.", 80), ("Do not use the lift.", 80), (FIRE, 50)]
    blocks = blocks_of([PrintedLine(text, 11, False, 1, left) for text, left in placed])
    assert [block.text for block in blocks] == ["On the alarm:", "- Close the doors.", "- Do not use the lift.", FIRE]
