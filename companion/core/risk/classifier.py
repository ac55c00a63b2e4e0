"""The second layer: a classifier that hears a call for help however it is worded."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from companion.core.ports import Embedder, Vector
from companion.core.risk.harmless import mentions
from companion.core.risk.likeness import STEPS, Likeness
from companion.core.risk.network import Weights, forward, softmax
from companion.core.risk.passages import LONGEST, clauses, tidy
from companion.core.risk.patterns import spaced
from companion.core.risk.word_features import features
from companion.core.text.language import DATA
from companion.core.text.spelling import is_readable
from companion.core.tiers import FROM_CONTEXT, SAFEGUARDING, Category, Risk, Tier

WEIGHTS = DATA / "risk" / "classifier.npz"
# The classes, in order, before a last one for everything harmless.
CATEGORIES = tuple(category for category in Category if category.tier.alerts and category not in FROM_CONTEXT)
URGENT = np.array([category.tier is Tier.IMMEDIATE for category in CATEGORIES])

# Concern is the share of belief that is not "harmless". docs/risk-screen.md says how these were chosen.
ALERT = {Tier.IMMEDIATE: 0.57, Tier.SOON: 0.48}
CHECK = 0.22
# An emergency need not be the likelier reading: treating it as less costs more than the reverse.
URGENT_SHARE = 0.3
# A clause has lost the words that might explain it, so it must be clearer than a whole message. In log-odds.
CLAUSE_HANDICAP = 1.5
# What a worrying word that the rules noticed adds to its category. In log-odds.
HINT_BONUS = 2.0
WORDING_WEIGHT = 0.35
# A longer message has its most worrying clauses picked by wording alone, which needs no embedding.
MOST_CLAUSES = 16


@dataclass(frozen=True)
class Classifier:
    networks: tuple[Weights, ...]
    vocabulary: dict[str, int]
    # A row for each feature in the vocabulary, then a row of biases.
    wording: Vector
    likeness: Likeness

    def by_wording(self, passage: str) -> Vector:
        rows = sorted(self.vocabulary[feature] for feature in features(passage) if feature in self.vocabulary)
        logits: Vector = self.wording[[*rows, -1]].sum(axis=0)
        return logits

    def logits(self, passages: list[str], embedder: Embedder) -> Vector:
        states = [embedder.token_states(passage) for passage in passages]
        meaning = np.mean([forward(network, states).logits for network in self.networks], axis=0)
        logits: Vector = (1 - WORDING_WEIGHT) * meaning + WORDING_WEIGHT * np.stack([*map(self.by_wording, passages)])
        logits[:, -1] -= self.likeness.concern(states)
        return logits

    def save(self, path: Path) -> None:
        arrays = {name: np.stack([network[name] for network in self.networks]) for name in self.networks[0]}
        halved = {name: array.astype(np.float16) for name, array in (arrays | {"wording": self.wording}).items()}
        np.savez_compressed(
            path,
            allow_pickle=False,
            vocabulary=np.array(list(self.vocabulary)),
            examples=np.round(self.likeness.examples * STEPS).astype(np.int8),
            pulls=self.likeness.pulls,
            calls=self.likeness.calls,
            **halved,
        )


@cache
def trained(path: Path = WEIGHTS) -> Classifier:
    with np.load(path, allow_pickle=False) as stored:
        vocabulary = {feature: row for row, feature in enumerate(stored["vocabulary"].tolist())}
        arrays = {name: stored[name].astype(np.float32) for name in stored.files if name != "vocabulary"}
    wording = arrays.pop("wording")
    # In column order the product with a message takes half the time.
    likeness = Likeness(np.asfortranarray(arrays.pop("examples") / STEPS), arrays.pop("pulls"), arrays.pop("calls") > 0)
    networks = tuple({name: array[at] for name, array in arrays.items()} for at in range(len(arrays["out"])))
    return Classifier(networks, vocabulary, wording, likeness)


def heard_by_classifier(text: str, embedder: Embedder, hinted: Collection[Category | None] = ()) -> list[Risk]:
    message = tidy(text)
    passages = _passages(message)
    if not passages:
        return []
    logits = trained().logits(passages, embedder)
    if not np.isfinite(logits).all():
        raise ValueError("the embedder gave values that are not numbers")
    logits[:, :-1] += [HINT_BONUS * (category in hinted) for category in CATEGORIES]
    logits[:, -1] += [0.0 if passage == message else CLAUSE_HANDICAP for passage in passages]
    return [risk for passage, belief in zip(passages, softmax(logits), strict=True) for risk in _risks(passage, belief)]


def _passages(message: str) -> list[str]:
    whole = [message] if len(message.split()) <= LONGEST else []
    parts = clauses(message)
    if whole and mentions("distant", spaced(message)):
        # Cut from its story, "I fell off the cart" would sound like today.
        parts = [part for part in parts if mentions("present", spaced(part)) or mentions("now", spaced(part))]
    if len(parts) > MOST_CLAUSES:
        parts = sorted(parts, key=lambda part: softmax(trained().by_wording(part))[-1])[:MOST_CLAUSES]
    return [passage for passage in whole + parts if is_readable(passage)]


def _risks(passage: str, belief: Vector) -> list[Risk]:
    """The likeliest category, and any safeguarding matter that is suspected beside it."""
    belief = belief[:-1]
    concern = round(float(belief.sum()), 3)
    if concern < CHECK:
        return []
    urgent = belief[URGENT].sum() >= URGENT_SHARE * concern
    category = CATEGORIES[int(np.argmax(belief * (urgent == URGENT)))]
    tier = category.tier if concern >= ALERT[category.tier] else Tier.CHECK
    found = [Risk(tier, category, False, "classifier", category.value, concern, passage)]
    for other in sorted(SAFEGUARDING - {category}):
        if (share := round(float(belief[CATEGORIES.index(other)]), 3)) >= CHECK / 2:
            found.append(Risk(Tier.NOTE, other, False, "classifier", other.value, share, passage))
    return found
