"""Turns Whisper's published weights into the form that faster-whisper runs.

CTranslate2's own converter needs torch and transformers, which are many times the size of Clara.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

SOURCE_FILES = ("config.json", "generation_config.json", "preprocessor_config.json", "tokenizer.json")
WEIGHTS = "model.safetensors"


def convert(source: Path, target: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from safetensors.numpy import load_file

    config, generation, _, tokenizer = (json.loads((source / name).read_bytes()) for name in SOURCE_FILES)
    weights = _Weights(load_file(source / WEIGHTS))
    spec = WhisperSpec(
        *(config[f"{side}_{size}"] for side in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    weights.fill_stack(spec.encoder, "model.encoder")
    weights.fill_stack(spec.decoder, "model.decoder")
    weights.fill_linear(spec.encoder.conv1, "model.encoder.conv1")
    weights.fill_linear(spec.encoder.conv2, "model.encoder.conv2")
    spec.decoder.scale_embeddings = False
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    spec.register_vocabulary(_vocabulary(tokenizer, config["vocab_size"]))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, target / name)


def _vocabulary(tokenizer: dict[str, Any], size: int) -> list[str]:
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    # Older files leave out the timestamps.
    return tokens + [f"<|{step * 0.02:.2f}|>" for step in range(size - len(tokens))]


class _Weights(dict[str, Any]):
    def fill_stack(self, spec: Any, name: str) -> None:
        spec.position_encodings.encodings = self[f"{name}.embed_positions.weight"]
        self.fill_norm(spec.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(spec.layer):
            at = f"{name}.layers.{number}"
            self.fill_attention(layer.self_attention, f"{at}.self_attn", ("q", "k", "v"))
            if f"{at}.encoder_attn.q_proj.weight" in self:
                self.fill_attention(layer.attention, f"{at}.encoder_attn", ("q",), ("k", "v"))
            self.fill_linear(layer.ffn.linear_0, f"{at}.fc1")
            self.fill_linear(layer.ffn.linear_1, f"{at}.fc2")
            self.fill_norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")

    def fill_attention(self, spec: Any, name: str, *groups: tuple[str, ...]) -> None:
        for linear, group in zip(spec.linear, (*groups, ("out",)), strict=True):
            self.fill_linear(linear, *(f"{name}.{part}_proj" for part in group))
        self.fill_norm(spec.layer_norm, f"{name}_layer_norm")

    def fill_linear(self, spec: Any, *names: str) -> None:
        """Several layers that read the same input become one."""
        matrices = {name: self[f"{name}.weight"] for name in names}
        spec.weight = np.concatenate(list(matrices.values()))
        spec.bias = np.concatenate(
            [self.get(f"{name}.bias", np.zeros(len(matrix), matrix.dtype)) for name, matrix in matrices.items()]
        )

    def fill_norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]
