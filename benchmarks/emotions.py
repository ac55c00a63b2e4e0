"""Emotion against GoEmotions (Demszky et al., 2020; CC BY 4.0): python -m benchmarks.emotions FILE"""

import argparse
import json
from pathlib import Path

from benchmarks.public_cases import part_of
from companion.core.understanding.emotion import feel
from companion.core.vocabulary import Emotion
from companion.providers.hearing import OnnxHearing

# Clara's feelings, and the data's labels for them. It has none for loneliness.
FAMILIES = {
    "fearful or anxious": ({Emotion.FEARFUL, Emotion.ANXIOUS}, {"fear", "nervousness"}),
    "sad or lonely": ({Emotion.SAD, Emotion.LONELY}, {"sadness", "grief"}),
    "confused": ({Emotion.CONFUSED}, {"confusion"}),
}
UNTROUBLED = {"neutral", "joy", "gratitude", "admiration", "amusement", "love", "approval", "relief", "excitement"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON lines with text and labels")
    rows = map(json.loads, parser.parse_args().file.read_text(encoding="utf-8").splitlines())
    hearing, unseen = OnnxHearing(), [row for row in rows if part_of(row["text"]) == "test"]
    felt = [(feel(hearing.read(row["text"])), set(row["labels"])) for row in unseen]
    for name, (emotions, labels) in FAMILIES.items():
        heard = [bool(given & labels) for feeling, given in felt if feeling.emotion in emotions]
        labelled = sum(bool(given & labels) for _, given in felt)
        print(f"{name}: precision {sum(heard)}/{len(heard)}, recall {sum(heard)}/{labelled}")
    untroubled = [feeling.distress >= 0.5 for feeling, given in felt if given <= UNTROUBLED]
    print(f"untroubled comments taken as distressed: {sum(untroubled)}/{len(untroubled)}")


if __name__ == "__main__":
    main()
