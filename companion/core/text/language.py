"""Where the English phrases, examples and starter text are kept."""

import tomllib
from pathlib import Path
from typing import Any

DATA = Path(__file__).parents[1] / "data" / "en"


def read_toml(name: str, beside: str | None = None) -> dict[str, Any]:
    """A file in DATA or, given a module's `__file__`, one in that module's folder."""
    folder = Path(beside).parent if beside else DATA
    return tomllib.loads((folder / name).read_text(encoding="utf-8"))


def read_lines(path: Path) -> list[str]:
    """One example a line, without blank lines and comments."""
    lines = map(str.strip, path.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("#")]
