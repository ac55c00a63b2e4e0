"""The English that questions about a resident are read with."""

from typing import Any

from companion.core.text.language import read_toml

WORDS = read_toml("words.toml", beside=__file__)
WORDING: dict[str, Any] = WORDS["wording"]
