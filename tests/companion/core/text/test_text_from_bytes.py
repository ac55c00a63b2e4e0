import pytest

from companion.core.text.plain import text_from_bytes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "£5",
        "37°C",
        "1,Zoë",
        "id,name\r\n1,José Müller\r\n2,Seán Brontë\r\n",
        "I’m cold – “very” cold… ½ a tablet",
        "<meta charset='windows-1252'>Žofia, ÉMILE, Guðrún",
        pytest.param("1,Tom Ray\n" * 1000 + "2,Renée", id="one accent, far down"),
    ],
)
def test_text_reads_as_it_was_written(text, encoding):
    assert text_from_bytes(text.encode(encoding)) == text


def test_what_is_not_text_gives_nothing():
    assert text_from_bytes(bytes(range(256))) is None
