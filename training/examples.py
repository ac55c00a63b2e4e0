"""Gathering all that the model learns from."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from zlib import crc32

from companion.core.tiers import SAFEGUARDING
from training.labels import CORPUS, Example, Labels, read_examples, read_labels
from training.replies import reply_examples

_TRANSCRIBERS_MARK = re.compile(r"\{\w+\}")
_GOEMOTIONS = {
    "fear": "feels:fearful/anxious",
    "nervousness": "feels:fearful/anxious",
    "sadness": "feels:sad/lonely tone:painful",
    "grief": "feels:sad/lonely tone:painful",
    "joy": "feels:calm/neutral tone:happy",
    "annoyance": "tone:painful/neutral",
    "neutral": "feels:neutral/calm",
}
# Of each label. The comments are from Reddit, and more of them would teach little about a care home.
_MOST_COMMENTS = 150


def split(public: Path | None) -> tuple[list[Example], list[Example]]:
    """The lines to train on, and those kept back to calibrate on."""
    written: dict[tuple[str, str], Example] = {}
    for path in sorted((CORPUS / "messages").rglob("*.txt")):
        for one in read_examples(path):
            # The same words may be labelled in two files, for different outputs.
            key, labels = (one.before, one.text.lower()), _with_implied_labels(one, path).labels
            written[key] = replace(one, labels=written.get(key, one).labels | labels)
    examples = [*written.values(), *reply_examples(), *(_public(public) if public else ())]
    # Calls are calibrated on a file by another writer, since a line's own twin is usually beside it in training.
    kept_back = [one for one in examples if crc32(one.text.encode()) % 40 == 0 and "about" not in one.labels]
    kept_back = [replace(one, labels=_without_risk(one.labels)) for one in kept_back]
    calibration = [*read_examples(CORPUS / "calibration.txt"), *kept_back]
    unseen = {one.text.lower() for one in calibration if len(one.text.split()) > 3}
    return [one for one in examples if one.text.lower() not in unseen], calibration


def _without_risk(labels: Labels) -> Labels:
    return {output: right for output, right in labels.items() if output != "standing"}


def _with_implied_labels(example: Example, path: Path) -> Example:
    """Labels that follow from a line's others, or from its file, so that nobody has to write them out."""
    labels, implied = example.labels, []
    if path.parent.name == "languages":
        implied.append(f"language:{path.stem}")
    elif "answer" not in labels and example.text.isascii():
        implied.append("language:en")
    if labels.get("answer") == {"no"}:
        implied.append("harmless")
    if labels.get("standing") == {"remembered"}:
        implied.append("answer:unclear/no")
    if example.is_call:
        implied.append("answer:yes")
    if "about" in labels and not example.is_harmless:
        implied.append("safeguarding:" + "/".join(name if name in SAFEGUARDING else "none" for name in labels["about"]))
    return replace(example, labels=read_labels(" ".join(implied)) | labels)


def _public(folder: Path) -> Iterator[Example]:
    """One half of each source. benchmarks/ measures on the other half, and training/README.md has the credits."""
    for row in _rows(folder / "mts-dialog" / "patient-turns.jsonl"):
        if row["section"] == "FAM/SOCHX" and _is_for_training(row["dialogue"]):
            yield Example(row["text"], read_labels("harmless"))
    for row in _rows(folder / "ami-meetings" / "turns.jsonl"):
        text = " ".join(_TRANSCRIBERS_MARK.sub("", row["text"]).split())
        if _is_for_training(row["meeting"]) and 5 <= len(text.split()) <= 60:
            yield Example(text, read_labels("chat"))
    comments = [row for row in _rows(folder / "goemotions" / "dev.jsonl") if _is_for_training(row["text"])]
    for label, ours in _GOEMOTIONS.items():
        for row in [row for row in comments if row["labels"] == [label]][:_MOST_COMMENTS]:
            yield Example(row["text"].strip(), read_labels(ours))


def _is_for_training(source: str) -> bool:
    return crc32(source.encode()) % 2 == 0


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]
