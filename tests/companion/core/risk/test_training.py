import json

import numpy as np
import pytest

from benchmarks.risk_training import fitting
from benchmarks.risk_training.corpus import HARMLESS, examples
from benchmarks.risk_training.states import token_states
from benchmarks.triage_cases import EVALUATION
from companion.core.risk.classifier import Classifier, trained
from companion.core.risk.network import forward
from companion.core.risk.passages import tidy


def test_the_corpus_covers_every_class_and_is_half_harmless():
    labels = [example.label for example in examples()]
    assert set(labels) == set(range(HARMLESS + 1))
    assert labels.count(HARMLESS) >= len(labels) / 2 >= 1500


def test_only_the_shortest_cries_are_in_both_splits():
    held_out = {tidy(json.loads(line)["text"]) for line in EVALUATION.read_text(encoding="utf-8").splitlines()}
    assert sum(example.text in held_out and len(example.text.split()) > 3 for example in examples()) == 0


def test_gradients_match_the_network():
    chance = np.random.default_rng(0)
    weights = {name: array.astype(float) for name, array in fitting.initial_weights(8, chance).items()}
    texts = [chance.normal(size=(length, 8)) for length in (3, 5)]
    pull, keep = chance.normal(size=(2, fitting.CLASSES)), chance.random((2, fitting.SIGNALS + 8))
    values = forward(weights, texts, keep)
    for name, gradient in fitting.gradients(weights, values, pull, keep).items():
        nudge = chance.normal(size=gradient.shape) * 1e-7
        moved = forward(weights | {name: weights[name] + nudge}, texts, keep).logits - values.logits
        assert (moved * pull).sum() == pytest.approx((gradient * nudge).sum(), rel=1e-3)


def test_saved_weights_load_as_they_were(tmp_path):
    network = fitting.initial_weights(8, np.random.default_rng(0))
    wording = fitting.fit_wording(["i fell", "nice day"] * 6, np.array([0, HARMLESS] * 6))
    states = list(np.eye(8, dtype=np.float16)[:2, None])
    likeness = fitting.fit_likeness(states, np.array([0, HARMLESS]))
    Classifier((network,), *wording, likeness).save(tmp_path / "weights.npz")
    loaded = trained(tmp_path / "weights.npz")
    assert [loaded.by_wording(text).argmax() for text in ("i fell", "nice day")] == [0, HARMLESS]
    assert np.allclose(loaded.networks[0]["out"], network["out"], atol=1e-3)
    assert np.allclose(loaded.likeness.concern(states), likeness.concern(states))


def test_likeness_follows_the_nearest_example_and_doubts_the_unfamiliar():
    call, chat, strange = np.eye(8, dtype=np.float16)[:3, None]
    likeness = fitting.fit_likeness([call, chat], np.array([0, HARMLESS]))
    like_call, like_chat, like_neither = likeness.concern([call + strange / 4, chat + strange / 4, strange])
    assert like_call > 0 > like_neither > like_chat


def test_only_new_examples_are_embedded(tmp_path):
    embedded = []

    def embed(text):
        embedded.append(text)
        return np.full((len(text), 4), len(text), np.float32)

    token_states(["a", "bb"], embed, tmp_path / "states")
    states = token_states(["bb", "ccc", "bb"], embed, tmp_path / "states")
    assert sorted(embedded) == ["a", "bb", "ccc"]
    assert [each.tolist() for each in states] == [[[size] * 4] * size for size in (2, 3, 2)]
