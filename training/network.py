"""One multilingual encoder with a linear layer for each output, and fitting it on a processor."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers import AutoModel

from companion.providers.hearing import passes
from training.labels import HARMLESS, OUTPUTS, Example
from training.variations import varied

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
PAD = 1
# The word embeddings and these lowest layers are left alone. They hold what the languages have in common.
FROZEN_LAYERS = 2
ENCODER_RATE, RATE_KEPT_A_LAYER_DOWN, OUTPUT_RATE, WARM_UP = 1.6e-4, 0.9, 2e-3, 0.05
LANGUAGE_RATE = 3e-2
BATCH_TOKENS, BATCH_LINES = 900, 64
# Whether someone is needed counts for most, so it has a loss of its own beside that of "standing".
CALL_WEIGHT = 2.0
WEIGHTS = {"standing": 0.6, "about": 0.8, "strength": 0.5, "tone": 0.5, "language": 0.4, "safeguarding": 0.5}
# Some labels are wrong. Doubting each a little keeps one bad line from being learnt at any cost.
DOUBT = 0.02

Tokenize = Callable[[str], list[int]]


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # Dropout is slow on a processor, and the variations do its work.
        quiet = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        self.encoder = AutoModel.from_pretrained(ENCODER, revision=REVISION, add_pooling_layer=False, **quiet)
        for part in (self.encoder.embeddings, *self.encoder.encoder.layer[:FROZEN_LAYERS]):
            part.requires_grad_(False)
        width = self.encoder.config.hidden_size
        by_meaning = {name: labels for name, labels in OUTPUTS.items() if name != "language"}
        self.outputs = nn.ModuleDict({name: nn.Linear(2 * width, len(labels)) for name, labels in by_meaning.items()})
        # The encoder was made to forget which language it read, so that is told from the word pieces themselves.
        self.language = nn.Linear(width, len(OUTPUTS["language"]))

    def forward(self, tokens: Tensor, judged: Tensor) -> dict[str, Tensor]:
        states = self.encoder(tokens, attention_mask=tokens != PAD).last_hidden_state
        return self.logits(self.encoder.embeddings(tokens), states, judged)

    def logits(self, pieces: Tensor, states: Tensor, judged: Tensor) -> dict[str, Tensor]:
        """The mean gives the gist. The maximum keeps four words of trouble from being lost in a hundred of chat."""
        weights = judged.unsqueeze(-1)
        mean = (states * weights).sum(1) / weights.sum(1)
        peak = (states + (weights - 1) * 1e4).amax(1)
        pooled = torch.cat([mean, peak - mean], dim=1)
        language = self.language((pieces * weights).sum(1) / weights.sum(1))
        return {name: output(pooled) for name, output in self.outputs.items()} | {"language": language}


@dataclass(frozen=True)
class Batch:
    examples: list[Example]
    tokens: Tensor
    judged: Tensor


def batches(examples: Sequence[Example], tokenize: Tokenize) -> Iterator[Batch]:
    """Lines of like length go together, since padding costs as much as words do."""
    cut = [(one, next(passes(one.text, one.before, tokenize))) for one in examples]
    cut.sort(key=lambda pair: len(pair[1].tokens))
    start = 0
    while start < len(cut):
        lines = min(BATCH_LINES, BATCH_TOKENS // len(cut[start][1].tokens))
        group, start = cut[start : start + lines], start + lines
        tokens = torch.full((len(group), len(group[-1][1].tokens)), PAD)
        judged = torch.zeros(tokens.shape)
        for row, (_, one) in enumerate(group):
            tokens[row, : len(one.tokens)] = torch.tensor(one.tokens)
            judged[row, one.message_at : len(one.tokens)] = 1
        yield Batch([example for example, _ in group], tokens, judged)


def right_labels(examples: Sequence[Example], output: str) -> Tensor:
    return torch.tensor([[label in one.labels.get(output, ()) for label in OUTPUTS[output]] for one in examples])


def surprise(logits: Tensor, right: Tensor, doubt: float = DOUBT) -> Tensor:
    """Summed over the rows that have a label. Where several labels are right, belief in any of them will do."""
    labelled = right.any(1)
    logs = logits[labelled].log_softmax(1)
    return -((1 - doubt) * logs.masked_fill(~right[labelled], -1e4).logsumexp(1) + doubt * logs.mean(1)).sum()


def loss(logits: dict[str, Tensor], examples: Sequence[Example]) -> Tensor:
    total = torch.zeros(())
    for output in OUTPUTS:
        total = total + WEIGHTS.get(output, 1.0) * surprise(logits[output], right_labels(examples, output))
    standing, right, first = logits["standing"], right_labels(examples, "standing"), -len(HARMLESS)
    coarse = torch.cat([standing[:, :first], standing[:, first:].logsumexp(1, keepdim=True)], dim=1)
    coarse_right = torch.cat([right[:, :first], right[:, first:].any(1, keepdim=True)], dim=1)
    # A batch of long lines holds few, and each line should count the same whichever batch it is in.
    return (total + CALL_WEIGHT * surprise(coarse, coarse_right)) / (BATCH_LINES / 2)


def fit(network: Network, examples: Sequence[Example], tokenize: Tokenize, epochs: int, rate: float, seed: int) -> None:
    chance, planned = random.Random(seed), []
    for _ in range(epochs):
        epoch = list(varied(examples, chance))
        chance.shuffle(epoch)
        grouped = list(batches(epoch, tokenize))
        planned += chance.sample(grouped, len(grouped))
    layers = network.encoder.encoder.layer[FROZEN_LAYERS:][::-1]
    groups = [
        {"params": layer.parameters(), "lr": ENCODER_RATE * RATE_KEPT_A_LAYER_DOWN**depth}
        for depth, layer in enumerate(layers)
    ]
    groups.append({"params": network.outputs.parameters(), "lr": OUTPUT_RATE})
    groups.append({"params": network.language.parameters(), "lr": LANGUAGE_RATE})
    optimizer = torch.optim.AdamW(groups, fused=True)
    steps = len(planned)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: rate * min((step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps))
    )
    print(f"{steps} steps, {sum(batch.tokens.numel() for batch in planned):,} tokens", flush=True)
    recent = []
    for step, batch in enumerate(planned, 1):
        cost = loss(network(batch.tokens, batch.judged), batch.examples)
        cost.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        recent.append(cost.item())
        if step % 50 == 0:
            minutes = time.process_time() / 60
            print(f"Step {step}: loss {sum(recent[-50:]) / 50:.3f}, {minutes:.1f} processor minutes", flush=True)
