"""Trains the risk classifier on the project's own examples, and on nothing else."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.model import load_embedder
from benchmarks.risk_training.corpus import conversation, decoys, examples, with_variations
from benchmarks.risk_training.fitting import fit_likeness, fit_wording
from benchmarks.risk_training.states import fit_from_cache, token_states
from companion.core.risk.classifier import WEIGHTS, Classifier

NETWORKS = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--to", type=Path, default=WEIGHTS, help="where to write the weights")
    destination = parser.parse_args().to
    originals = examples()
    talk = conversation(originals)
    varied = talk + with_variations(originals) + decoys(originals)
    texts, labels = [example.text for example in varied], np.array([example.label for example in varied])
    print(f"Embedding {len(originals)} examples and their variations, {len(varied)} in all", flush=True)
    # The variations begin with the examples as written, and only those are kept to compare with.
    written = len(talk) + len(originals)
    states = token_states(texts, load_embedder().run)[:written]
    print(f"Fitting {NETWORKS} networks", flush=True)
    # The matrices are too small to gain from threads, so each network has a fresh process with one.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(NETWORKS, get_context("spawn")) as processes:
        networks = processes.map(partial(fit_from_cache, texts, labels), range(NETWORKS))
        wording = fit_wording(texts, labels)
        likeness = fit_likeness(states, labels[:written])
        Classifier(tuple(networks), *wording, likeness).save(destination)
    print(f"Wrote {destination}")


if __name__ == "__main__":
    main()
