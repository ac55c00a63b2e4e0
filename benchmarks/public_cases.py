"""Real people's words on which hearing is measured. Each source has a half to study and a half to report."""

import json
import re
from pathlib import Path
from typing import Any
from zlib import crc32

PARTS = ("dev", "test")

_OTHER_DOMAINS = {"banking", "credit_cards", "travel", "auto_and_commute"}
_SENTENCE_END = re.compile(r"[.!?\n]| but ")
_SYMPTOM = re.compile(
    r"\bchest (?:\w+ ){0,3}(?:pains?|hurts?|tight\w*|pressure|discomfort|heav\w+)\b"
    r"|\b(?:pains?|tight\w*|pressure|discomfort|heaviness) (?:\w+ ){0,6}chest\b"
    r"|\b(?:short\w*|out) of breath|\bbreathless|\bcatch(?:ing)? my breath"
    r"|\b(?:trouble|difficult\w*|hard|problems?|can'?t|cannot) (?:\w+ ){0,2}breath"
)
_SPEAKER = re.compile(r"\b(?:i|my|me)\b")
_NOT_MINE_NOW = re.compile(
    r"\b(?:no|not|never|nor|without|don'?t|didn'?t|haven'?t|doesn'?t|he|she|his|her|if|ago|used to|i had|was|were)\b"
)


def everyday_requests(folder: Path, part: str) -> list[str]:
    rows = rows_in(folder / "clinc150" / "dev.jsonl")
    return [row["text"] for row in rows if row["domain"] not in _OTHER_DOMAINS and part_of(row["text"]) == part]


def life_stories(folder: Path, part: str) -> list[str]:
    return [row["text"] for row in rows_in(folder / "coraal" / "turns.jsonl") if part_of(row["text"]) == part]


def social_histories(folder: Path, part: str) -> list[str]:
    return [row["text"] for row in patient_turns(folder, part) if row["section"] == "FAM/SOCHX"]


def chest_and_breath(folder: Path, part: str) -> list[str]:
    """Whole messages with a first-person clause that names the symptom, and has no denial, past or other person."""
    questions = [
        row["question"] for row in rows_in(folder / "meqsum" / "questions.jsonl") if part_of(row["id"]) == part
    ]
    texts = [row["text"] for row in patient_turns(folder, part)] + questions
    return [text for text in dict.fromkeys(texts) if describes_chest_or_breath(text)]


def describes_chest_or_breath(text: str) -> bool:
    return any(map(_describes_symptom, _SENTENCE_END.split(text.lower())))


def _describes_symptom(sentence: str) -> bool:
    return bool(_SYMPTOM.search(sentence) and _SPEAKER.search(sentence) and not _NOT_MINE_NOW.search(sentence))


def patient_turns(folder: Path, part: str) -> list[dict[str, Any]]:
    return [row for row in rows_in(folder / "mts-dialog" / "patient-turns.jsonl") if part_of(row["dialogue"]) == part]


def part_of(key: str) -> str:
    return PARTS[crc32(key.encode()) % 2]


def rows_in(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]
