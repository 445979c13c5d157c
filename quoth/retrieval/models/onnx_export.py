"""Converts a Hugging Face model to int8 ONNX. Its arguments are KIND, NAME and FOLDER.

This is the only module that imports torch. It runs in a process of its own, once for each model,
because that import alone takes several seconds and half a gigabyte.
"""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import matmul_nbits_quantizer as nbits
from onnxruntime.quantization import quantize_dynamic
from sentence_transformers import CrossEncoder, SentenceTransformer

from quoth.retrieval.models.onnx_model import GRAPH, LABELS, TOKENIZER

_MAX_TOKENS = 512
_INT8 = 4  # ONNX Runtime's name for computing in 8 bits


class _Embedding(torch.nn.Module):  # type: ignore[misc]
    """The whole sentence-transformers pipeline, so that its pooling is exported too."""

    def __init__(self, name: str):
        super().__init__()
        self.model = SentenceTransformer(name, device="cpu")
        self.labels: list[str] = []

    def forward(self, input_ids: Any, token_type_ids: Any) -> Any:
        features = {"input_ids": input_ids, "attention_mask": torch.ones_like(input_ids)}
        return self.model(features)["sentence_embedding"]


class _Classifier(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, name: str):
        super().__init__()
        self.model = CrossEncoder(name, device="cpu")
        self.labels = [
            label.lower() for _, label in sorted(self.model.model.config.id2label.items())
        ]

    def forward(self, input_ids: Any, token_type_ids: Any) -> Any:
        logits = self.model.model(input_ids=input_ids, token_type_ids=token_type_ids).logits
        return logits.softmax(dim=-1) if len(self.labels) > 1 else logits


def export(kind: str, name: str, folder: Path) -> None:
    module = (_Embedding(name) if kind == "embedding" else _Classifier(name)).float().eval()
    tokenizer = module.model.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(min(module.model.max_seq_length or _MAX_TOKENS, _MAX_TOKENS))
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    (folder / LABELS).write_text(json.dumps(module.labels), encoding="utf-8")
    exact = folder / "exact.onnx"
    _trace(module, tokenizer.encode("An example, to trace the model with.").ids, exact)
    if kind == "classifier":  # A reranker does as well without, and runs in half the time.
        _quantize_products_by_block(exact)
    # Weights kept outside the graph are mapped, so rows of the vocabulary that a run never
    # meets take no memory.
    quantize_dynamic(exact, folder / GRAPH, per_channel=True, use_external_data_format=True)
    exact.unlink()


def _quantize_products_by_block(path: Path) -> None:
    """One scale for a whole tensor turns DeBERTa's verdicts into noise: it has huge outliers."""
    blocks = nbits.DefaultWeightOnlyQuantConfig(bits=8, is_symmetric=True, accuracy_level=_INT8)
    quantizer = nbits.MatMulNBitsQuantizer(str(path), algo_config=blocks)
    quantizer.process()
    quantizer.model.save_model_to_file(str(path))


def _trace(module: Any, ids: list[int], path: Path) -> None:
    inputs = {"input_ids": torch.tensor([ids]), "token_type_ids": torch.tensor([[0] * len(ids)])}
    with torch.no_grad():
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            dynamic_axes={name: {1: "tokens"} for name in inputs},
            opset_version=17,
            dynamo=False,
        )


if __name__ == "__main__":
    export(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
