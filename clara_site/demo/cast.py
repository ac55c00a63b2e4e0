"""The fictional home, its people and what they talk about."""

import tomllib
from pathlib import Path
from typing import Any

CAST: dict[str, Any] = tomllib.loads((Path(__file__).parent / "cast.toml").read_text(encoding="utf-8"))
