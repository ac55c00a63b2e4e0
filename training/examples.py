"""Gathering all that the model learns from."""

from dataclasses import replace
from pathlib import Path
from zlib import crc32

from companion.core.tiers import SAFEGUARDING
from training.labels import CORPUS, Example, Labels, read_examples, read_labels
from training.public import public_examples
from training.replies import reply_examples


def split(public: Path | None) -> tuple[list[Example], list[Example]]:
    """The lines to train on, and those kept back to calibrate on."""
    written: dict[tuple[str, str], Example] = {}
    for path in sorted((CORPUS / "messages").rglob("*.txt")):
        for one in read_examples(path):
            # The same words may be labelled in two files, for different outputs.
            key, labels = (one.before, one.text.lower()), _with_implied_labels(one, path).labels
            written[key] = replace(one, labels=written.get(key, one).labels | labels)
    examples = [*written.values(), *reply_examples(), *(public_examples(public) if public else ())]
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
    if labels.get("answer") == {"yes"}:
        implied.append("wants_someone")
    if labels.get("standing") == {"remembered"}:
        implied.append("answer:unclear/no")
    if example.is_call:
        implied.append("answer:yes")
    if "about" in labels and not example.is_harmless:
        implied.append("safeguarding:" + "/".join(name if name in SAFEGUARDING else "none" for name in labels["about"]))
    return replace(example, labels=read_labels(" ".join(implied)) | labels)
