"""One step in converting a Hugging Face model to int8 ONNX: STEP KIND NAME FOLDER.

Each step has a process of its own, so that it gives all its memory back. Libraries are imported
where they are used, because a step needs only some, and an offline start should end at once.
"""

import os
import sys
import threading
from contextlib import chdir
from pathlib import Path
from typing import Any

from quoth.retrieval.models.defaults import DEFAULT_MODELS
from quoth.retrieval.models.preparing import GRAPH, TRACED, VOCABULARY, downloads_for

_SECONDS_TO_ANSWER = 5
_BLOCKS = "blocks.bin"
_INT8 = 4  # ONNX Runtime's name for computing in 8 bits


def trace(kind: str, name: str, folder: Path) -> None:
    revision = DEFAULT_MODELS[name].revision if name in DEFAULT_MODELS else None
    at_hand = Path(name).is_dir() or _is_in_hub_cache(name, revision)
    if not at_hand:
        _check_that_hub_answers(name, revision)
    from quoth.retrieval.models.tracing import write_graph

    # A download stays out of the hub's own cache, where it would be a second copy for good.
    cache = None if at_hand else str(downloads_for(folder))
    write_graph(kind, name, folder, revision=revision, cache_folder=cache, local_files_only=at_hand)


def _is_in_hub_cache(name: str, revision: str | None) -> bool:
    from huggingface_hub import try_to_load_from_cache

    needed = ("config.json", "model.safetensors", "tokenizer.json")
    return all(
        isinstance(try_to_load_from_cache(name, it, revision=revision), str) for it in needed
    )


def _check_that_hub_answers(name: str, revision: str | None) -> None:
    """The library itself would go on trying for a minute and a half."""
    from huggingface_hub import constants, get_session, hf_hub_url

    url = hf_hub_url(name, "config.json", revision=revision)
    try:
        get_session().head(url, timeout=_SECONDS_TO_ANSWER)
    except Exception as error:  # Its HTTP library differs between versions.
        raise ConnectionError(f"{constants.ENDPOINT} could not be reached.") from error


def quantize(kind: str, folder: Path) -> None:
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    traced = folder / TRACED
    # A reranker does as well without blocks, and runs in half the time.
    finished = _quantize_products_by_block(traced) if kind == "classifier" else {}
    # Weights kept outside the graph are mapped, so those that a run never meets take no memory.
    quantize_dynamic(traced, folder / GRAPH, per_channel=True, use_external_data_format=True)
    for file in folder.glob(f"{TRACED}*"):
        file.unlink()
    model = onnx.load(folder / GRAPH, load_external_data=False)
    for each in [each for each in model.graph.input if each.name in finished]:
        model.graph.input.remove(each)
        model.graph.initializer.append(finished[each.name])
    _attach_vocabulary(model.graph, folder)
    (folder / GRAPH).write_bytes(model.SerializeToString())


def _quantize_products_by_block(path: Path) -> dict[str, Any]:
    """One scale for a whole tensor turns DeBERTa's verdicts into noise: it has huge outliers.

    Return the weights that are finished. They are left as inputs, which nothing will load or copy.
    """
    import onnx
    from onnxruntime.quantization import matmul_nbits_quantizer as nbits

    blocks = nbits.DefaultWeightOnlyQuantConfig(bits=8, is_symmetric=True, accuracy_level=_INT8)
    # Each weight is read only in its turn, from a file that is named relative to the graph.
    with chdir(path.parent):
        model = onnx.load(path.name, load_external_data=False)
        nbits.MatMulNBitsQuantizer(model, algo_config=blocks).process()
        onnx.load_external_data_for_model(model, ".")
        onnx.save(model, path.name, save_as_external_data=True, location=_BLOCKS)
    model = onnx.load(path, load_external_data=False)
    graph = model.graph
    head = {name for node in graph.node if node.op_type == "Gemm" for name in node.input}
    finished = {it.name: it for it in graph.initializer if it.external_data and it.name not in head}
    for name, weight in finished.items():
        graph.input.append(onnx.helper.make_tensor_value_info(name, weight.data_type, weight.dims))
        graph.initializer.remove(weight)
    path.write_bytes(model.SerializeToString())
    return finished


def _attach_vocabulary(graph: Any, folder: Path) -> None:
    import onnx

    table = next(each for each in graph.initializer if each.name.endswith(".vocabulary"))
    table.dims[0] = (folder / VOCABULARY).stat().st_size // table.dims[1]
    table.ClearField("raw_data")
    table.ClearField("external_data")
    table.data_location = onnx.TensorProto.EXTERNAL
    table.external_data.add(key="location", value=VOCABULARY)


def _end_with_parent() -> None:
    """However the parent ends, its end of this pipe closes."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    step, kind, name, folder = sys.argv[1:]
    if step == "trace":
        trace(kind, name, Path(folder))
    else:
        quantize(kind, Path(folder))
