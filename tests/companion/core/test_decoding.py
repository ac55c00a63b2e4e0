import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.core.decoding import decode

WESTERN = "id,name\r\n1,José Müller\r\n2,Seán Brontë\r\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN, name) for name in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
        *((WESTERN, name) for name in ["cp1252", "mac_roman", "cp850"]),
        ("1,Renée", "mac_roman"),
        ("1,Zoë", "cp1252"),
        ("I’m cold – “very” cold… £5, 37°C, ½ a tablet", "cp1252"),
        ("1,Žofia Šimko,ÉMILE,Øyvind,Guðrún,François", "cp1252"),
        ("1,Małgorzata Wałęsa\n2,Stanisław Dąbrowski", "cp1250"),
        ("id,name\n1,Мария Иванова\n2,Сергей Петров\n3,Наталья Смирнова", "cp1251"),
        ("id,name\n1,山田 はなこ\n2,佐藤 たろう\n3,鈴木 さくら", "cp932"),
    ],
)
def test_text_reads_as_it_was_written(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_lines_added_on_another_system_are_read_too():
    assert decode("José\n".encode() + "Zoë\n".encode("cp1252")) == "José\nZoë\n"


@given(st.binary(max_size=200))
def test_any_bytes_give_text_that_can_be_stored(content):
    assert len(decode(content).encode()) <= 4 * len(content)
