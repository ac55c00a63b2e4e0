"""Fitting the classifier's three parts, in numpy, so that training needs nothing extra installed."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from companion.core.ports import Vector
from companion.core.risk.classifier import CATEGORIES
from companion.core.risk.likeness import BROAD, STEPS, UNFAMILIAR, Likeness, closeness, directions
from companion.core.risk.network import Pass, Weights, forward, softmax
from companion.core.risk.word_features import features

Labels = NDArray[np.intp]
HalfVector = NDArray[np.float16]

CLASSES = len(CATEGORIES) + 1
NARROW, SIGNALS, HIDDEN = 96, 192, 96
BATCH = 64
EPOCHS = 5
DROPOUT = 0.25
# The labels are a model's opinion, so no example is taken as certain.
SMOOTHING = 0.02
RIDGE = 0.3


class Adam:
    """With weight decay, and a rate that falls to nothing by the last step."""

    def __init__(self, weights: Weights, rate: float, decay: float) -> None:
        self.weights, self.rate, self.decay, self.steps = weights, rate, decay, 0
        self.means = {name: np.zeros_like(array) for name, array in weights.items()}
        self.squares = {name: np.zeros_like(array) for name, array in weights.items()}

    def step(self, gradients: Weights, progress: float) -> None:
        self.steps += 1
        rate = self.rate * (1 - progress)
        unbiased = rate * (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for name, gradient in gradients.items():
            self.means[name] += 0.1 * (gradient - self.means[name])
            self.squares[name] += 0.01 * (gradient * gradient + 1e-20 - self.squares[name])
            self.weights[name] *= 1 - rate * self.decay
            self.weights[name] -= unbiased * self.means[name] / (np.sqrt(self.squares[name]) + 1e-8)


def fit_network(states: Sequence[HalfVector], labels: Labels, seed: int) -> Weights:
    chance = np.random.default_rng(seed)
    width = states[0].shape[1]
    weights = initial_weights(width, chance)
    adam = Adam(weights, rate=2e-3, decay=0.1)
    for batch, progress in _batches(len(labels), BATCH, chance):
        keep = (chance.random((len(batch), SIGNALS + width)) > DROPOUT).astype(np.float32) / (1 - DROPOUT)
        values = forward(weights, [_blurred(states[at], chance) for at in batch], keep)
        adam.step(gradients(weights, values, errors(values.logits, labels[batch]), keep), progress)
    return weights


def _blurred(states: HalfVector, chance: np.random.Generator) -> Vector:
    """Some of each state's values blanked, so that a network cannot learn an example by heart."""
    keep = chance.random(states.shape[1], dtype=np.float32) > DROPOUT
    return states.astype(np.float32) * (keep / np.float32(1 - DROPOUT))


def initial_weights(width: int, chance: np.random.Generator) -> Weights:
    shapes = {
        "narrow": (width, NARROW),
        "window": (3 * NARROW, SIGNALS),
        "hidden": (SIGNALS + width, HIDDEN),
        "out": (HIDDEN, CLASSES),
    }
    weights = {name: chance.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for name, shape in shapes.items()}
    return weights | {f"{name}_bias": np.zeros(shapes[name][1], np.float32) for name in ("window", "hidden", "out")}


def gradients(weights: Weights, values: Pass, at_logits: Vector, keep: Vector) -> Weights:
    """`forward`, backwards."""
    at_hidden = (at_logits @ weights["out"].T) * (values.hidden > 0)
    at_strongest = (at_hidden @ weights["hidden"][:SIGNALS].T) * keep[:, :SIGNALS]
    at_signals, columns = np.zeros_like(values.signals), np.arange(SIGNALS)
    for text, (start, signals) in enumerate(
        zip(values.starts, np.split(values.signals, values.starts[1:]), strict=True)
    ):
        at_signals[start + signals.argmax(axis=0), columns] = at_strongest[text]
    at_signals *= values.signals > 0
    before, own, after = np.split(at_signals @ weights["window"].T, 3, axis=1)
    before[values.starts] = after[values.starts - 1] = 0
    at_narrow = own + np.roll(before, -1, axis=0) + np.roll(after, 1, axis=0)
    return {
        "out": values.hidden.T @ at_logits,
        "out_bias": at_logits.sum(axis=0),
        "hidden": values.pooled.T @ at_hidden,
        "hidden_bias": at_hidden.sum(axis=0),
        "window": values.windows.T @ at_signals,
        "window_bias": at_signals.sum(axis=0),
        "narrow": values.tokens.T @ at_narrow,
    }


def fit_wording(texts: Sequence[str], labels: Labels) -> tuple[dict[str, int], Vector]:
    """Logistic regression on the features that recur."""
    found = [features(text) for text in texts]
    counts = Counter(feature for each in found for feature in each)
    vocabulary = {feature: row for row, feature in enumerate(sorted(f for f, count in counts.items() if count >= 6))}
    rows = [np.array([*sorted(vocabulary[f] for f in each if f in vocabulary), -1]) for each in found]
    table = np.zeros((len(vocabulary) + 1, CLASSES), np.float32)
    adam = Adam({"table": table}, rate=0.04, decay=0.03)
    for batch, progress in _batches(len(labels), 4 * BATCH, np.random.default_rng(0)):
        logits = np.stack([table[rows[at]].sum(axis=0) for at in batch])
        gradient = np.zeros_like(table)
        for at, error in zip(batch, errors(logits, labels[batch]), strict=True):
            gradient[rows[at]] += error
        adam.step({"table": gradient}, progress)
    # Rounded, the table compresses to a third.
    return vocabulary, (np.round(table * 32) / 32).astype(np.float32)


def fit_likeness(states: Sequence[HalfVector], labels: Labels) -> Likeness:
    """Kernel ridge regression, by conjugate gradients, which needs no inverse of the kernel."""
    examples = (np.round(directions(states) * STEPS) / STEPS).astype(np.float32)
    calls = labels < len(CATEGORIES)
    kernel = closeness(examples @ examples.T, BROAD)
    left = (np.where(calls, 1, -1) - UNFAMILIAR).astype(np.float32)
    pulls, heading = np.zeros_like(left), left.copy()
    while (error := left @ left) > 1e-4:
        moved = kernel @ heading + RIDGE * heading
        step = float(error / (heading @ moved))
        pulls += step * heading
        left -= step * moved
        heading = (left + left @ left / error * heading).astype(np.float32)
    return Likeness(examples, pulls, calls)


def errors(logits: Vector, labels: Labels) -> Vector:
    """The gradient of the mean cross-entropy."""
    wanted = np.eye(CLASSES, dtype=np.float32)[labels] * (1 - SMOOTHING) + SMOOTHING / CLASSES
    return ((softmax(logits) - wanted) / len(labels)).astype(np.float32)


def _batches(count: int, size: int, chance: np.random.Generator) -> Iterator[tuple[Labels, float]]:
    for epoch in range(EPOCHS):
        order = chance.permutation(count)
        for at in range(0, count, size):
            yield order[at : at + size], (epoch + at / count) / EPOCHS
