"""Writes a Hugging Face model as an ONNX graph. This is the only module that imports torch."""

import gc
import json
from pathlib import Path
from typing import Any

import onnx
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from quoth.retrieval.models.preparing import LABELS, TOKENIZER, TRACED, VOCABULARY

_MAX_TOKENS = 512
_EXAMPLE_TOKENS = 12
_ROWS_AT_ONCE = 4096
_INLINE_BYTES = 1024


class _Embedding(torch.nn.Module):  # type: ignore[misc]
    """The whole sentence-transformers pipeline, so that its pooling is exported too."""

    def __init__(self, name: str, **source: Any):
        super().__init__()
        self.model = SentenceTransformer(name, device="cpu", **source)
        self.labels: list[str] = []

    def forward(self, input_ids: Any, token_type_ids: Any) -> Any:
        features = {"input_ids": input_ids, "attention_mask": torch.ones_like(input_ids)}
        return self.model(features)["sentence_embedding"]


class _Classifier(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, name: str, **source: Any):
        super().__init__()
        self.model = CrossEncoder(name, device="cpu", **source)
        self.labels = [
            label.lower() for _, label in sorted(self.model.model.config.id2label.items())
        ]

    def forward(self, input_ids: Any, token_type_ids: Any) -> Any:
        logits = self.model.model(input_ids=input_ids, token_type_ids=token_type_ids).logits
        return logits.softmax(dim=-1) if len(self.labels) > 1 else logits


class _Vocabulary(torch.nn.Module):  # type: ignore[misc]
    """Writes the table of word vectors to a file in 8 bits, and keeps one row in its place.

    The table is most of a multilingual model, and exporting makes several copies of each weight.
    """

    def __init__(self, table: Any, path: Path):
        super().__init__()
        low, high = min(0.0, float(table.min())), max(0.0, float(table.max()))
        self.scale = (high - low) / 255
        self.zero = round(-low / self.scale)
        with path.open("wb") as file:
            for rows in table.split(_ROWS_AT_ONCE):
                levels = (rows.float() / self.scale).round() + self.zero
                file.write(levels.clamp(0, 255).to(torch.uint8).numpy().tobytes())
        self.register_buffer("vocabulary", torch.zeros(1, table.shape[1], dtype=torch.uint8))

    def forward(self, ids: Any) -> Any:
        return (
            torch.nn.functional.embedding(ids, self.vocabulary).float() - self.zero
        ) * self.scale


def write_graph(kind: str, name: str, folder: Path, **source: Any) -> None:
    module = (_Embedding if kind == "embedding" else _Classifier)(name, **source).eval()
    (folder / LABELS).write_text(json.dumps(module.labels), encoding="utf-8")
    _save_tokenizer(module.model, folder / TOKENIZER)
    with torch.no_grad():
        network = module.model.transformers_model
        network.set_input_embeddings(
            _Vocabulary(network.get_input_embeddings().weight, folder / VOCABULARY)
        )
        weights = _take_weights(module)
        gc.collect()
        ids = torch.zeros(1, _EXAMPLE_TOKENS, dtype=torch.long)
        inputs = {"input_ids": ids, "token_type_ids": ids.clone()}
        torch.onnx.export(
            module.float(),
            tuple(inputs.values()),
            folder / TRACED,
            input_names=list(inputs),
            dynamic_axes={name: {1: "tokens"} for name in inputs},
            opset_version=17,
            dynamo=False,
            # The exporter would hold three more copies of the weights.
            export_params=False,
            do_constant_folding=False,
        )
    _attach_weights(weights, folder / TRACED)


def _take_weights(module: Any) -> dict[str, Any]:
    """Return the weights as they were loaded, and leave in each matrix's place one number.

    Tracing needs only their shapes, but in 32 bits, which would triple a 16-bit model's memory.
    """
    weights: dict[str, Any] = module.state_dict()
    for number, matrix in enumerate(it for it in module.parameters() if it.dim() == 2):
        # They must differ, or the exporter would take them for one weight.
        matrix.data = torch.tensor(number / 1e6).expand(matrix.shape)
    return weights


def _attach_weights(weights: dict[str, Any], path: Path) -> None:
    """Turn the graph's inputs that are weights into constants, in a file beside it."""
    model = onnx.load(path)
    graph = model.graph
    _transpose_ahead(graph, weights)
    for each in [each for each in graph.input if each.name in weights]:
        graph.input.remove(each)
    data = path.with_name(f"{path.name}.data")
    with data.open("wb") as file:
        for name in sorted({name for node in graph.node for name in node.input} & weights.keys()):
            values = weights[name].float() if weights[name].is_floating_point() else weights[name]
            tensor = onnx.numpy_helper.from_array(values.numpy(), name)
            if len(tensor.raw_data) > _INLINE_BYTES:
                place = file.tell(), file.write(tensor.raw_data)
                onnx.external_data_helper.set_external_data(tensor, data.name, *place)
                tensor.ClearField("raw_data")
            graph.initializer.append(tensor)
    path.write_bytes(model.SerializeToString())


def _transpose_ahead(graph: Any, weights: dict[str, Any]) -> None:
    """Only a product with a stored weight is quantized, so store each layer's as it is used.

    A product that is the same for every text is left exact. It is worked out once, on loading.
    """
    transposed = {
        node.output[0]: node.input[0]
        for node in graph.node
        if node.op_type == "Transpose" and node.input[0] in weights
    }
    constant = set(weights)
    for node in graph.node:
        if constant.issuperset(node.input):
            constant.update(node.output)
        elif node.op_type == "MatMul" and (name := transposed.get(node.input[1])):
            node.input[1] = f"{name}.T"
            weights[node.input[1]] = weights[name].T
    unused = transposed.keys() - {name for node in graph.node for name in node.input}
    for node in [node for node in graph.node if node.output[0] in unused]:
        graph.node.remove(node)


def _save_tokenizer(model: Any, path: Path) -> None:
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(min(model.max_seq_length or _MAX_TOKENS, _MAX_TOKENS))
    tokenizer.save(str(path), pretty=False)
    tokenizer.model = type(tokenizer.model)()  # A multilingual one takes 300 MB.
