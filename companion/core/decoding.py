"""Text from a file, however it was saved."""

import codecs
import re
import unicodedata

from charset_normalizer import from_bytes

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Likeliest first: Windows, Excel on a Mac, Excel's "MS-DOS" format, then Central Europe.
_LATIN = ("cp1252", "mac_roman", "cp850", "cp1250")
_OTHER_SCRIPTS = ["cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949"]
_USUAL = frozenset("áàâãäåæçéèêëíîïñóôõöøúüß’‘“”–—…•£€°½¼¾©®±×µ·\xa0")
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_HIGH = bytes(range(128, 256))
_SAMPLE_WORDS = 500


def decode(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return content.decode(encoding, errors="replace")
    # UTF-16 without its mark: in Western text, every other byte is zero.
    odd, even = content[1::2].count(0), content[::2].count(0)
    if max(odd, even) > len(content) / 4 and min(odd, even) < max(odd, even) / 2:
        return content.decode("utf-16-le" if odd > even else "utf-16-be", errors="replace")
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        return content.decode()
    except UnicodeDecodeError:
        return _decode_legacy(content)


def _decode_legacy(content: bytes) -> str:
    lines = content.splitlines(keepends=True)
    legacy = [line for line in lines if not _is_utf8(line)]
    encoding = _guess(legacy)
    if encoding not in _LATIN and len(legacy) * 2 > sum(not line.isascii() for line in lines):
        return content.decode(encoding, errors="replace")
    # A file that was added to on two systems has lines of both kinds.
    return "".join(line.decode("utf-8" if _is_utf8(line) else encoding, errors="replace") for line in lines)


def _is_utf8(line: bytes) -> bool:
    try:
        line.decode()
    except UnicodeDecodeError:
        return False
    return True


def _guess(lines: list[bytes]) -> str:
    sample = b" ".join(lines[:_SAMPLE_WORDS])[:1_000_000]
    words = [word[:60] for word in _WORD.findall(sample) if not word.isascii()][:_SAMPLE_WORDS]
    long_words = b"".join(word for word in words if len(word) > 2)
    if len(long_words.translate(None, _HIGH)) < len(long_words) * 0.4:
        # Kana are a surer sign than statistics, which take a few Japanese names for Korean.
        if len(re.findall("[ぁ-ヶ]", sample.decode("cp932", "replace"))) > len(words) / 2:
            return "cp932"
        if best := from_bytes(b" ".join(words), cp_isolation=_OTHER_SCRIPTS).best():
            return best.encoding
    # A few accents are too little for statistics, which take "José" for Baltic or Turkish.
    return min(_LATIN, key=lambda encoding: sum(_oddness(word.decode(encoding, "replace")) for word in words))


def _oddness(word: str) -> int:
    total = 0
    for before, letter, after in zip(" " + word, word, word[1:] + " ", strict=False):
        if letter.isascii():
            continue
        total += letter.lower() not in _USUAL
        if unicodedata.category(letter) in ("Lu", "Ll"):
            total += 3 * (letter.isupper() and before.islower())
            total += 2 * (letter.islower() and before.isupper() and after.isupper())
        elif letter not in "’–—…\xa0":
            total += 3 * (before.isalpha() and after.isalpha()) + 3 * (letter == "\ufffd")
    return total
