"""The English that questions about a resident are read with."""

import tomllib
from pathlib import Path
from typing import Any

WORDS: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
WORDING: dict[str, Any] = WORDS["wording"]
