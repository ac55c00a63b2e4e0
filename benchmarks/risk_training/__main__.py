"""Trains the risk classifier on the project's own examples, and on nothing else."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.model import load_embedder
from benchmarks.risk_training.corpus import conversation, decoys, examples, with_variations
from benchmarks.risk_training.fitting import fit_network, fit_wording
from companion.core.risk.classifier import WEIGHTS, Classifier

NETWORKS = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--to", type=Path, default=WEIGHTS, help="where to write the weights")
    destination = parser.parse_args().to
    originals = examples()
    varied = with_variations(originals) + decoys(originals) + conversation(originals)
    print(f"Embedding {len(originals)} examples and their variations, {len(varied)} in all", flush=True)
    embedder = load_embedder()
    states = [embedder.run(example.text).astype(np.float16) for example in varied]
    labels = np.array([example.label for example in varied])
    print(f"Fitting {NETWORKS} networks", flush=True)
    networks = tuple(fit_network(states, labels, seed) for seed in range(NETWORKS))
    Classifier(networks, *fit_wording([example.text for example in varied], labels)).save(destination)
    print(f"Wrote {destination}")


if __name__ == "__main__":
    main()
