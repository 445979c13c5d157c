"""Vectors for texts, from a sentence-transformers model that runs without torch."""

from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

import numpy as np

from quoth.retrieval.models.onnx_model import Floats, Notify, OnnxModel, quietly

_REMEMBERED_TEXTS = 8_192


class Embedder:
    """Safe to share between threads. A recent text is not embedded twice."""

    def __init__(self, name: str, notify: Notify = quietly):
        self.name = name
        self._model = OnnxModel("embedding", name, notify)
        self._vector = lru_cache(_REMEMBERED_TEXTS)(self._compute)
        self.dimensions = len(self._vector(""))

    def embed(self, texts: Sequence[str]) -> Floats:
        """Return one row of unit length for each text."""
        rows = [self._vector(text) for text in texts]
        return np.array(rows, dtype=np.float32).reshape(len(rows), self.dimensions)

    def _compute(self, text: str) -> Floats:
        vector = self._model.run(text)
        return vector / np.float32(np.linalg.norm(vector) or 1)


_loaded: dict[str, Embedder] = {}
_loading = Lock()


def load_embedder(name: str, notify: Notify = quietly) -> Embedder:
    """Return the process's one embedder of that name. `notify` hears of a first download."""
    with _loading:
        if name not in _loaded:
            _loaded[name] = Embedder(name, notify)
        return _loaded[name]
