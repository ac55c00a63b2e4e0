"""No upload is unpacked in the process that takes calls, and ordinary large files are still taken."""

import itertools
import string
import zipfile
from io import BytesIO

import pytest
from PIL import Image

from caregivers.assistant.library.actions import add_document
from caregivers.assistant.library.core.passages import to_blob
from caregivers.assistant.library.documents.reading import UnreadableDocument
from caregivers.assistant.library.queries import as_searched
from caregivers.assistant.models.library import Document
from companion.providers.photos import UnfitPhoto, as_plain_jpeg
from companion.runtime import configured
from companion.voice import listening
from companion.voice.engines.audio import RATE, Undecodable, as_wav
from tests.caregivers.assistant.library import files


def picture(size, kind, mode="L", **options):
    return BytesIO(files.saved(lambda file: Image.new(mode, size).save(file, kind, **options)))


def word_of_empty_paragraphs():
    """About 100 KB, and within the limit on unpacked markup, but millions of elements."""
    swollen = BytesIO()
    with zipfile.ZipFile(BytesIO(files.word())) as source, zipfile.ZipFile(swollen, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"<w:body>", b"<w:body>" + b"<w:p/>" * 6_000_000))
    return swollen.getvalue()


def different_words():
    words = map("".join, itertools.islice(itertools.product(string.ascii_lowercase, repeat=4), 61_000))
    return "\n\n".join(" ".join(line) + "." for line in zip(*[words] * 50, strict=True)).encode()


def one_word_under_long_headings():
    heading = "a b " * 70
    return (f"# {heading}\n\n" + f"## {heading}\n\nYes.\n\n## {heading}c\n\nNo.\n\n" * 2000).encode()


def test_a_48_megapixel_photo_is_taken_without_being_opened_here(monkeypatch):
    upload = picture((8064, 6048), "JPEG")
    with monkeypatch.context() as here:
        here.delattr(Image, "open")
        kept = as_plain_jpeg(upload)

    assert Image.open(BytesIO(kept)).size == (1400, 1050)


@pytest.mark.slow
def test_a_webp_that_would_unpack_hugely_is_refused_with_the_limit():
    with pytest.raises(UnfitPhoto, match="25 for WebP"):
        as_plain_jpeg(picture((7000, 7000), "WEBP", lossless=True, method=0))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        pytest.param("a.docx", word_of_empty_paragraphs, "more memory", marks=pytest.mark.slow),
        ("a.txt", different_words, "60,000 different words"),
        ("a.md", one_word_under_long_headings, "750,000 words"),
    ],
)
def test_a_document_that_would_fill_memory_is_refused_and_the_next_is_taken(home, name, make, cause):
    with pytest.raises(UnreadableDocument, match=cause):
        add_document(name=name, content=make(), actor="The console")
    add_document(name="fire.md", content=files.policy(), actor="The console")

    assert list(Document.objects.values_list("name", "state")) == [("fire.md", "ready")]


def test_indexing_leaves_nothing_in_the_embedders_caches(home, embedder, monkeypatch):
    monkeypatch.setattr(configured, "embedder", lambda: embedder)
    before = embedder._vectors.cache_info()
    document = add_document(name="fire.md", content=files.policy("Meet by the old oak."), actor="The console")

    assert embedder._vectors.cache_info() == before
    passage = document.passages.get()
    assert bytes(passage.vector) == to_blob(embedder.embed(as_searched(passage, document).embedded))


def test_speech_is_not_decoded_here(monkeypatch):
    monkeypatch.delattr(pytest.importorskip("av"), "open")

    assert len(listening._decode(as_wav(bytes(2 * RATE), RATE))) == RATE
    with pytest.raises(Undecodable):
        listening._decode(b"not a recording")
