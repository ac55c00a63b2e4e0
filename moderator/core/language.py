"""Where the moderator's English is kept."""

import tomllib
from pathlib import Path
from typing import Any

_DATA = Path(__file__).parent / "data" / "en"


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((_DATA / name).read_text(encoding="utf-8"))
