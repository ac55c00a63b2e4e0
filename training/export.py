"""Turning the trained network into the int8 ONNX file that ships in the package."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from companion.providers.hearing import END, START
from training.labels import OUTPUTS
from training.network import Network


class OneMessage(nn.Module):
    """The network for one unpadded message, written out plainly so that the exported graph is small and quick."""

    def __init__(self, network: Network, kept: Sequence[int], temperatures: Mapping[str, float]) -> None:
        super().__init__()
        self.network, self.temperatures = network, temperatures
        words = network.encoder.embeddings.word_embeddings.weight[list(kept)]
        # Each word has a scale of its own. One scale for the whole table would flatten most of them.
        self.word_scales = nn.Buffer(words.abs().amax(1, keepdim=True) / 127)
        self.words = nn.Buffer((words / self.word_scales).round().to(torch.int8))

    def forward(self, tokens: Tensor, judged: Tensor) -> tuple[Tensor, ...]:
        encoder, ids = self.network.encoder, tokens[0]
        embeddings = encoder.embeddings
        places = embeddings.position_embeddings.weight[: ids.shape[0]] + embeddings.token_type_embeddings.weight[0]
        pieces = states = embeddings.LayerNorm(self.words[ids].float() * self.word_scales[ids] + places)
        for layer in encoder.encoder.layer:
            states = layer.attention.output(self._attend(layer.attention.self, states), states)
            states = layer.output(layer.intermediate(states), states)
        logits = self.network.logits(pieces[None], states[None], judged)
        return tuple((logits[output] / self.temperatures[output]).softmax(1) for output in OUTPUTS)

    def _attend(self, attention: nn.Module, states: Tensor) -> Tensor:
        heads, width = attention.num_attention_heads, attention.attention_head_size
        parts = (attention.query, attention.key, attention.value)
        together = states @ torch.cat([part.weight for part in parts]).T + torch.cat([part.bias for part in parts])
        query, key, value = together.reshape(-1, 3 * heads, width).transpose(0, 1).split(heads)
        weights = (query @ key.transpose(1, 2) * width**-0.5).softmax(2)
        return (weights @ value).transpose(0, 1).reshape(-1, heads * width)


def export(network: Network, kept: Sequence[int], temperatures: Mapping[str, float], path: Path) -> None:
    example = (torch.tensor([[START, 5, 6, END]]), torch.ones(1, 4))
    with tempfile.TemporaryDirectory() as folder, torch.no_grad():
        whole = Path(folder) / "float.onnx"
        torch.onnx.export(
            OneMessage(network, kept, temperatures).eval(),
            example,
            whole,
            input_names=["tokens", "judged"],
            output_names=list(OUTPUTS),
            dynamic_axes={"tokens": {1: "length"}, "judged": {1: "length"}},
            opset_version=17,
            dynamo=False,
        )
        # The outputs' own layers stay as floats: they are tiny, and decisions are read straight off them.
        exact = [
            node.name
            for node in onnx.load(whole).graph.node
            if node.op_type == "Gemm" and node.input[1].startswith(("network.outputs", "network.language"))
        ]
        # Seven bits, because on processors without VNNI sums of eight-bit products overflow.
        options = {"weight_type": QuantType.QInt8, "per_channel": True, "reduce_range": True}
        quantize_dynamic(
            whole,
            path,
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=[f"{name}_MatMul" for name in exact],
            **options,
        )
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"labels": json.dumps(OUTPUTS)})
    onnx.save(model, path)
