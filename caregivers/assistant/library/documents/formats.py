"""Choosing the reader for a file."""

from pathlib import PurePath

from caregivers.assistant.library.documents.reading import (
    ENCRYPTED,
    MOST_BYTES,
    TOO_LARGE,
    ParsedDocument,
    Progress,
    UnreadableDocument,
)

SUFFIXES = (".pdf", ".docx", ".md", ".markdown", ".html", ".htm", ".xhtml", ".txt", ".text")

# Word wraps both its old format and any encrypted document in this container.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def check_outside(name: str, size: int) -> None:
    """The refusals that need no reading."""
    if PurePath(name).suffix.lower() not in SUFFIXES:
        raise UnreadableDocument("it is not a PDF, DOCX, Markdown, HTML or text file. Save it as one of those")
    if size > MOST_BYTES:
        raise UnreadableDocument(TOO_LARGE)
    if not size:
        raise UnreadableDocument("it is empty")


def read_document(name: str, content: bytes, progress: Progress = lambda done, total: None) -> ParsedDocument:
    check_outside(name, len(content))
    reading = _read(PurePath(name).suffix.lower(), content, progress)
    if not any(letter.isalpha() for section in reading.sections for letter in section.text):
        raise UnreadableDocument("it has no text to answer from")
    reading.title = reading.title or PurePath(name).stem.replace("_", " ").replace("-", " ")
    return reading


def _read(suffix: str, content: bytes, progress: Progress) -> ParsedDocument:
    # Imported here because the libraries are slow to load, and most commands read no document.
    from caregivers.assistant.library.documents import pdf, plain, webpage, word

    if content.startswith(_COMPOUND_FILE):
        encrypted = "EncryptedPackage".encode("utf-16-le") in content
        raise UnreadableDocument(
            ENCRYPTED if encrypted else "it is encrypted, or in Word's old format. Save it as a plain DOCX"
        )
    if content.startswith(b"%PDF-") or suffix == ".pdf":
        return pdf.read_pdf(content, progress)
    if content.startswith(b"PK\x03\x04") or suffix == ".docx":
        return word.read_word(content)
    if "htm" in suffix:
        return webpage.read_webpage(content)
    return plain.read_markdown(content) if suffix in (".md", ".markdown") else plain.read_text(content)
