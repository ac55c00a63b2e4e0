"""Trains the hearing model, calibrates it, and writes it into the package."""

import argparse
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from companion.providers import hearing
from training.calibration import temperatures
from training.examples import split
from training.export import export
from training.glance import piece_scores
from training.network import ENCODER, REVISION, Network, fit
from training.vocabulary import pruned


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--public", type=Path, help="a folder holding mts-dialog, ami-meetings and goemotions")
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--rate", type=float, default=1, help="scales the learning rate; lower it with --resume")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--resume", type=Path, help="go on from a checkpoint, for instance after adding lines")
    parser.add_argument("--checkpoint", type=Path, default=Path(".cache/hearing.pt"), help="where to keep this run's")
    parser.add_argument("--to", type=Path, default=hearing.FOLDER)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.manual_seed(options.seed)

    training, calibration = split(options.public)
    print(f"{len(training):,} lines to train on, and {len(calibration):,} to calibrate on", flush=True)
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json", revision=REVISION))
    tokenizer.no_padding()
    tokenizer.no_truncation()

    def tokenize(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False).ids)

    network = Network()
    if options.resume:
        network.load_state_dict(torch.load(options.resume))
    if options.epochs:
        fit(network, training, tokenize, options.epochs, options.rate, options.seed)
        options.checkpoint.parent.mkdir(parents=True, exist_ok=True)
        torch.save(network.state_dict(), options.checkpoint)

    used = {
        token for one in training for part in hearing.passes(one.text, one.before, tokenize) for token in part.tokens
    }
    smaller, kept = pruned(tokenizer, used)
    found = temperatures(network, calibration, tokenize)
    options.to.mkdir(parents=True, exist_ok=True)
    smaller.save(str(options.to / hearing.TOKENIZER), pretty=False)
    export(network, kept, found, options.to / hearing.WEIGHTS)
    scores = piece_scores(network.encoder.embeddings.word_embeddings.weight, kept, training, tokenize)
    np.save(options.to / hearing.GLANCE, scores.half().numpy())
    size = sum(path.stat().st_size for path in options.to.iterdir())
    print(f"Wrote {options.to}: {len(kept):,} word pieces, {size / 1e6:.1f} MB. Temperatures: {found}")


if __name__ == "__main__":
    main()
