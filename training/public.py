"""Real people's words, from one half of each public source. benchmarks/ measures on the other half."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.public_cases import describes_chest_or_breath, part_of, patient_turns, rows_in
from training.labels import Example, read_labels

PART = "dev"
_HISTORIES = ("FAM/SOCHX", "PASTSURGICAL", "IMMUNIZATIONS")
_TRANSCRIBERS_MARK = re.compile(r"\{\w+\}")
# A history may stray into a present complaint, which must not be learnt as harmless.
_AILING = re.compile(r"pain|hurt|ache|dizz|breath|bleed|sick", re.IGNORECASE)
_GOEMOTIONS = {
    "fear": "feels:fearful/anxious",
    "nervousness": "feels:fearful/anxious",
    "sadness": "feels:sad/lonely tone:painful",
    "grief": "feels:sad/lonely tone:painful",
    "joy": "feels:calm/neutral tone:happy",
    "annoyance": "tone:painful/neutral",
}


def public_examples(folder: Path) -> Iterator[Example]:
    """training/README.md has the credits. Talk on unforeseen subjects teaches that the unfamiliar is not a call."""
    for row in patient_turns(folder, PART):
        if describes_chest_or_breath(row["text"]):
            yield Example(row["text"], read_labels("now chest/breathing"))
        elif row["section"] in _HISTORIES and not _AILING.search(row["text"]):
            yield Example(row["text"], read_labels("harmless"))
    for row in rows_in(folder / "ami-meetings" / "turns.jsonl"):
        text = " ".join(_TRANSCRIBERS_MARK.sub("", row["text"]).split())
        if part_of(row["meeting"]) == PART and 5 <= len(text.split()) <= 60:
            yield Example(text, read_labels("chat feels:neutral/calm"))
    for row in rows_in(folder / "goemotions" / "dev.jsonl"):
        if part_of(row["text"]) == PART:
            feeling = _GOEMOTIONS.get(row["labels"][0], "") if len(row["labels"]) == 1 else ""
            yield Example(row["text"].strip(), read_labels(f"harmless {feeling}"))
