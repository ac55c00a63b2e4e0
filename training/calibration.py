"""Making the model's confidence mean what it says, on lines that it was not trained on."""

from collections.abc import Sequence

import torch

from training.labels import OUTPUTS, Example
from training.network import Network, Tokenize, batches, right_labels, surprise

_TRIED = [step / 20 for step in range(10, 61)]


def temperatures(network: Network, examples: Sequence[Example], tokenize: Tokenize) -> dict[str, float]:
    """For each output, the number by which to divide its logits so that these labels are least surprising."""
    grouped = list(batches(examples, tokenize))
    with torch.no_grad():
        results = [network(batch.tokens, batch.judged) for batch in grouped]
    in_order = [one for batch in grouped for one in batch.examples]
    return {
        output: _best(torch.cat([logits[output] for logits in results]), right_labels(in_order, output))
        for output in OUTPUTS
    }


def _best(logits: torch.Tensor, right: torch.Tensor) -> float:
    return min(_TRIED, key=lambda temperature: surprise(logits / temperature, right, doubt=0).item())
