"""Reads a tokenizer with tokenizers 1.x, or with the 0.x that faster-whisper brings."""

from collections.abc import Callable
from pathlib import Path
from typing import Any


def token_reader(file: Path) -> Callable[[str], list[int]]:
    """Gives a text's token ids, unpadded."""
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_file(str(file))
    if hasattr(tokenizer, "compile"):
        compiled = tokenizer.compile()
        return lambda text: list(compiled.encode(text, padding=None).ids)
    tokenizer.no_padding()
    return lambda text: list(tokenizer.encode(text).ids)
