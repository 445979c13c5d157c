"""Runs an on-device model from the user's cache, converting it there on first use."""

import ctypes
import json
import os
import sys
from pathlib import Path
from threading import Semaphore

import numpy as np
from numpy.typing import NDArray

from quoth.errors import QuothError
from quoth.retrieval.models.defaults import Kind
from quoth.retrieval.models.preparing import GRAPH, LABELS, TOKENIZER, Notify, prepare, quietly

__all__ = ["Floats", "Notify", "OnnxModel", "quietly"]

Floats = NDArray[np.float32]

# No model here reads more, and tokenising is linear in what it is given.
_MAX_CHARACTERS = 5_000
_MANY_TOKENS = 128
_CORES = os.cpu_count() or 1
_THREADS = max(1, min(4, _CORES // 2))


class OnnxModel:
    """A text model that is safe to share between threads."""

    def __init__(self, kind: Kind, name: str, notify: Notify = quietly):
        folder = prepare(kind, name, notify)
        # More calls at once than there are cores would only add their working memory.
        self._turns = Semaphore(_CORES // _THREADS)
        try:
            self._load(folder)
        except Exception as error:  # Neither library has a narrower base class.
            raise QuothError(
                f"The converted model in {folder} is damaged ({error}). "
                "Delete that folder, and it will be made again."
            ) from error
        _release_freed_memory()

    def _load(self, folder: Path) -> None:
        import onnxruntime

        from quoth.retrieval.models.onnx_tokenizer import Tokenizer

        options = onnxruntime.SessionOptions()
        # Callers bring their own threads, and idle workers would spin against them.
        options.intra_op_num_threads = _THREADS
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Inputs differ in length, so these would hold on to memory and save no time.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, providers=["CPUExecutionProvider"]
        )
        _release_freed_memory()
        self._inputs = [each.name for each in self._session.get_inputs()]
        self.tokenizer = Tokenizer(folder / TOKENIZER)
        self.labels: list[str] = json.loads((folder / LABELS).read_bytes())

    def run(self, *texts: str) -> Floats:
        """Return the output for one text or one pair. On a CPU, padded batches are slower."""
        clean = [text[:_MAX_CHARACTERS].encode(errors="replace").decode() for text in texts]
        values = self.tokenizer.encode(*clean)._asdict()
        feed = {name: np.array([values[name]], dtype=np.int64) for name in self._inputs}
        with self._turns:
            output = self._session.run(None, feed)[0][0]
        if len(values["input_ids"]) > _MANY_TOKENS:
            _release_freed_memory()
        return np.asarray(output, dtype=np.float32)


def _release_freed_memory() -> None:
    """Loading and long inputs free up to 100 MB of scratch, which glibc keeps for each thread."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
