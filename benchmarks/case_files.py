"""The command line of a benchmark that reads labelled cases, a JSON object a line."""

import argparse
import json
from pathlib import Path
from typing import Any


def chosen_cases(description: str | None, default: Path, fields: str) -> tuple[list[dict[str, Any]], bool]:
    """The cases asked for, and whether to print misses. Those of the test part are never shown, to keep it unseen."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("file", nargs="?", type=Path, default=default, help=f"JSON lines with {fields}")
    parser.add_argument("--part", help="only rows with this part, such as dev or test")
    parser.add_argument("--misses", action="store_true", help="print each miss, except from the test part")
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.file.read_text(encoding="utf-8").splitlines() if line.strip()]
    cases = [row for row in rows if options.part in (None, row.get("part"))]
    if not cases:
        parser.error(f"{options.file} has no rows to measure")
    return cases, options.misses and all(case.get("part") != "test" for case in cases)
