"""A score for each word piece, by which a crowd of waiting messages is put in order before any of them is read."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, embedding_bag

from companion.providers.hearing import passes
from training.labels import Example
from training.network import Tokenize
from training.variations import varied

STEPS, RATE, DECAY = 150, 0.05, 2e-5


def piece_scores(words: Tensor, kept: Sequence[int], examples: Sequence[Example], tokenize: Tokenize) -> Tensor:
    """`words` is the encoder's table of word pieces. Through it, a piece that no line holds still gets a score."""
    lines = [one for one in varied(examples, random.Random(0)) if one.is_call or one.is_harmless]
    number = {old: new for new, old in enumerate(kept)}
    bags = [
        [number[piece] for piece in next(passes(one.text, "", tokenize)).tokens if piece in number] for one in lines
    ]
    lengths = torch.tensor([len(bag) for bag in bags])
    pieces, starts = torch.tensor([piece for bag in bags for piece in bag]), lengths.cumsum(0) - lengths
    calls, meanings = torch.tensor([float(one.is_call) for one in lines]), words[list(kept)].detach()
    by_meaning, own = torch.zeros(meanings.shape[1], requires_grad=True), torch.zeros(len(kept), requires_grad=True)
    optimizer = torch.optim.Adam([by_meaning, own], lr=RATE)
    for _ in range(STEPS):
        totals = embedding_bag(pieces, (meanings @ by_meaning + own)[:, None], starts, mode="sum")[:, 0]
        cost = binary_cross_entropy_with_logits(totals / lengths.sqrt(), calls) + DECAY * own.square().sum()
        optimizer.zero_grad()
        cost.backward()
        optimizer.step()
    return (meanings @ by_meaning + own).detach()
