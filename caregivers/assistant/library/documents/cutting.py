"""From a file's bytes to its passages, in a child process, and within what the search index can afford."""

from dataclasses import replace

from caregivers.assistant.library.core.passages import Document, Passage, split_passages
from caregivers.assistant.library.core.terms import plain_words
from caregivers.assistant.library.documents.formats import check_outside, read_document
from caregivers.assistant.library.documents.reading import MOST_PAGES, ParsedDocument, Progress, UnreadableDocument
from companion.providers.child_reader import ChildReader, TooDemanding

# The server holds the index in memory, and its size follows these three. Each is above what 1,000 full pages need.
MOST_PASSAGES = MOST_PAGES * 20
MOST_SEARCHED_WORDS = MOST_PAGES * 750
MOST_DIFFERENT_WORDS = 60_000

TOO_DEMANDING = "it needs far more memory or time to read than a document should. Split it, or save it as a new file"

_reader = ChildReader(most_seconds=600)


def read_passages(name: str, content: bytes, progress: Progress) -> tuple[ParsedDocument, list[Passage]]:
    """The document's particulars, without its sections, and its passages. Raises `Refused`."""
    check_outside(name, len(content))
    try:
        return _reader.run(_read_and_cut, name, content, progress=progress)
    except TooDemanding:
        raise UnreadableDocument(TOO_DEMANDING) from None


def _read_and_cut(name: str, content: bytes, progress: Progress) -> tuple[ParsedDocument, list[Passage]]:
    reading = read_document(name, content, progress)
    passages = split_passages(Document(name, reading.title, reading.date, tuple(reading.sections)))
    if not passages:
        raise UnreadableDocument("it has no text to answer from")
    _check_fits_index(passages)
    return replace(reading, sections=[]), passages


def _check_fits_index(passages: list[Passage]) -> None:
    if len(passages) > MOST_PASSAGES:
        raise UnreadableDocument(f"it is over the limit of {MOST_PASSAGES:,} passages. Split it into parts")
    searched, different = 0, set()
    for passage in passages:
        # The title and heading are searched with every passage under them, so they count each time.
        words = plain_words(passage.embedded)
        searched += len(words)
        different.update(words)
        if searched > MOST_SEARCHED_WORDS:
            raise UnreadableDocument(f"it is over the limit of {MOST_SEARCHED_WORDS:,} words. Split it into parts")
        if len(different) > MOST_DIFFERENT_WORDS:
            raise UnreadableDocument(
                f"it is over the limit of {MOST_DIFFERENT_WORDS:,} different words. Split it into parts"
            )
