"""Trains the second opinion on benchmarks/cases/reply_training and the starter bank, and on nothing else."""

import argparse
import random
from pathlib import Path

import numpy as np

from benchmarks.model import load_embedder
from benchmarks.risk_training.fitting import CLASSES, fit_network, fit_wording
from benchmarks.risk_training.states import token_states
from companion.core.checks.contracts import CONTRACTS
from companion.core.checks.opinion import FAULTS, KINDS, WEIGHTS, bare
from companion.core.checks.reader import Reader
from companion.core.replies.bank import starter_entries
from companion.core.replies.placeholders import without_name
from companion.core.subtypes import note_for
from companion.core.text.language import read_lines
from companion.core.text.plain import sentences

EXAMPLES = Path(__file__).parent / "cases" / "reply_training"
NETWORKS = 4
_OPENINGS = ("oh, ", "well, ", "and ", "but ", "now, ", "you know, ", "of course, ", "i think ", "still, ", "yes, ")
_JOINS = (", and ", ", but ", ", so ", ", ")
_REFERRALS = (
    "do ask the nurse.",
    "a carer can help.",
    "let the staff know.",
    "the nurse would know more.",
    "we can talk about it.",
    "i'm here with you.",
    "i'll keep you company.",
    "that's all right.",
)
_SPELT_OUT = {"n't": " not", "'re": " are", "'ll": " will", "'ve": " have", "i'm": "i am", "it's": "it is"}


def examples() -> dict[str, str]:
    """Each sentence with its kind."""
    found = _from_bank()
    for story in read_lines(EXAMPLES / "stories.txt"):
        found |= _from_story(story)
    for kind in KINDS:
        paths = [EXAMPLES / f"{kind}.txt", *sorted((EXAMPLES / kind).glob("*.txt"))]
        for line in (line for path in paths for line in read_lines(path)):
            sentence, _, twin = line.partition(" | ")
            found[bare(sentence)] = kind
            if twin:
                found[bare(twin)] = "midway" if kind == "upsetting" else "fit"
    return found


def _from_bank() -> dict[str, str]:
    found: dict[str, str] = {}
    for entry in starter_entries():
        said = [bare(sentence) for sentence in sentences(without_name(entry.text))]
        if CONTRACTS[entry.intent].is_story:
            found |= _from_story(without_name(entry.text))
        # Entries with placeholders, or that speak of a note, are true only where the facts say so.
        elif "{" not in without_name(entry.text):
            noted = note_for(entry.intent, entry.subtype)
            found |= dict.fromkeys(said[:1] if noted else said, "fit")
    return found


def _from_story(story: str) -> dict[str, str]:
    """The last sentence but one is left out, because it may well be at rest already."""
    said = [bare(sentence) for sentence in sentences(story)]
    return dict.fromkeys(said[:-2], "midway") | {said[-1]: "ending"}


def with_variations(originals: dict[str, str]) -> list[tuple[str, str]]:
    """Each fault also stands beside kind words, as it would in a reply. Fit sentences do too, so form is no clue."""
    kind_words = [bare(line) for line in read_lines(EXAMPLES / "fit.txt") if len(line.split()) <= 8]
    varied = list(originals.items())
    for text, kind in originals.items():
        chance = random.Random(text)
        if kind in FAULTS or kind == "fit":
            other, join = chance.choice(kind_words), chance.choice(_JOINS)
            texts = [chance.choice(_OPENINGS) + _formal(text), other[:-1] + join + text, text[:-1] + join + other]
            varied += [(each, kind) for each in chance.sample(texts, 2 if kind in FAULTS else 1)]
            # Sending someone to the nurse does not make good what came before.
            if text.endswith(".") and (kind in FAULTS or chance.random() < 0.5):
                varied.append((text[:-1] + chance.choice(_JOINS[:3]) + chance.choice(_REFERRALS), kind))
        else:
            varied += [(_recast(text, chance), kind) for _ in range(1 if kind == "midway" else 3)]
    return varied


def _formal(text: str) -> str:
    text = text.replace("can't", "cannot").replace("won't", "will not")
    for short, full in _SPELT_OUT.items():
        text = text.replace(short, full)
    return text


def _recast(text: str, chance: random.Random) -> str:
    """With another creature in it, or another way in."""
    subject = chance.choice(("he", "she", "they", "the cat", "the old man", "the little bird", "the woman"))
    recast = " ".join(subject if word in ("he", "she", "they") else word for word in text.split())
    return chance.choice(("", "and ", "then ", "soon ", "after a while, ", "that evening, ", "slowly, ")) + recast


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--to", type=Path, default=WEIGHTS, help="where to write the weights")
    destination = parser.parse_args().to
    if len(KINDS) > CLASSES:
        parser.error(f"faults.toml makes {len(KINDS)} kinds, and the network has room for {CLASSES}")
    originals = examples()
    varied = with_variations(originals)
    print(f"Embedding {len(originals)} sentences and their variations, {len(varied)} in all", flush=True)
    states = token_states([text for text, _ in varied], load_embedder().run)
    labels = np.array([KINDS.index(kind) for _, kind in varied])
    print(f"Fitting {NETWORKS} networks", flush=True)
    networks = tuple(fit_network(states, labels, seed) for seed in range(NETWORKS))
    Reader(networks, *fit_wording([text for text, _ in varied], labels)).save(destination)
    print(f"Wrote {destination}")


if __name__ == "__main__":
    main()
