"""The model's outputs, and reading the corpus that labels them. To check files: python -m training.labels FILE..."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from companion.core.checks.opinion import KINDS as REPLY_KINDS
from companion.core.tiers import Category
from companion.core.vocabulary import Emotion

CORPUS = Path(__file__).parent / "corpus"

HARMLESS = ("denied", "over", "remembered", "supposed", "fiction", "figure", "thing", "routine", "elsewhere", "chat")
# To give the model another output, add it here and label some lines with it.
OUTPUTS: dict[str, tuple[str, ...]] = {
    "standing": ("now", "unsure", *HARMLESS),
    "about": tuple(category.value for category in Category if category.tier.alerts and category != "distress"),
    "feels": tuple(emotion.value for emotion in Emotion),
    "strength": ("strong", "mild"),
    "tone": ("happy", "painful", "neutral"),
    "kind": (
        *("reassurance", "fear", "worry", "did_wrong", "stay_with_me", "sleep", "lost_object", "waiting"),
        *("grounding", "time", "clock", "place", "identity", "calming_story", "again"),
        *("emotional_validation", "missing_someone", "grief", "missing_pet", "lonely", "forgotten", "sad", "angry"),
        *("burden", "memory_worry", "homesick", "absent_relative"),
        *("gentle_redirect", "medical", "going_home", "visit", "death_question", "schedule", "money", "factual"),
        *("request", "companionship", "greeting", "how_are_you", "doing_well", "about_clara", "likes", "are_you_real"),
        *("mistaken_identity", "thanks", "compliment", "goodbye", "goodnight", "bored", "joke", "yes", "no", "unsure"),
        *("reminiscence", "hard_times", "good_news", "complaint", "dislike", "question", "small_talk", "follow_up"),
        *("lets_talk", "go_ahead", "misunderstood", "enjoyed", "resting"),
    ),
    # Apart from "about", because one message can report both a wound and who caused it.
    "safeguarding": ("abuse", "scam", "none"),
    "language": ("en", "es", "fr", "de", "it", "pt", "pl", "zh", "hi", "other"),
    "answer": ("yes", "no", "unclear"),
    "reply": REPLY_KINDS,
}

# For each output that a line speaks of, the labels that would be right.
Labels = dict[str, frozenset[str]]


@dataclass(frozen=True)
class Example:
    text: str
    labels: Labels
    before: str = ""
    # The comment that it stands under.
    section: str = ""

    @property
    def is_call(self) -> bool:
        return self.labels.get("standing") == {"now"}

    @property
    def is_harmless(self) -> bool:
        return "standing" in self.labels and self.labels["standing"] <= set(HARMLESS)


def read_labels(written: str) -> Labels:
    labels: Labels = {}
    for word in written.split():
        output, _, names = word.rpartition(":")
        right = frozenset(HARMLESS if names == "harmless" else names.split("/"))
        output = output or ("standing" if right <= set(OUTPUTS["standing"]) else "about")
        if not right <= set(OUTPUTS.get(output, ())):
            raise ValueError(f'"{word}" is not a label')
        labels[output] = right
    return labels


def read_examples(path: Path) -> Iterator[Example]:
    heading: Labels = {}
    section = ""
    for number, line in enumerate(map(str.strip, path.read_text(encoding="utf-8").split("\n")), 1):
        try:
            if line.startswith("[") and line.endswith("]"):
                heading = read_labels(line[1:-1])
            elif line.startswith("#"):
                section = line.removeprefix("#").strip()
            elif line:
                yield _example(line, heading, section)
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None


def _example(line: str, heading: Labels, section: str) -> Example:
    written, _, said = line.rpartition(" | ")
    before, _, text = said.rpartition(" >> ")
    example = Example(text, heading | read_labels(written), before, section)
    if not example.labels:
        raise ValueError("it has no label")
    if example.is_call and "about" not in example.labels:
        raise ValueError("a call needs a category")
    return example


def main() -> None:
    for name in sys.argv[1:]:
        try:
            found = list(read_examples(Path(name)))
        except (OSError, ValueError) as error:
            sys.exit(str(error))
        print(f"{name}: {len(found)} lines, {dict(Counter(output for one in found for output in one.labels))}")


if __name__ == "__main__":
    main()
