"""How well a text answers a question, by a multilingual model that reads the two together."""

from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

from quoth.errors import QuothError
from quoth.retrieval.models.onnx_model import Notify, OnnxModel, quietly

MODEL = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
_REMEMBERED_PAIRS = 8_192

_loaded: list[OnnxModel | None] = []
_loading = Lock()


def relevance(question: str, texts: Sequence[str]) -> list[float] | None:
    """Return each text's log odds of answering, or None if the model cannot be had.

    It is safe in any thread, and a recent pair is not scored twice. Time grows with the length
    of the texts, so give it a shortlist.
    """
    model = load() if texts else None
    return [_score(model, question, text) for text in texts] if model or not texts else None


def surprisal(word: str) -> float:
    """Return how unusual a word is in the text that the model learnt from: 14 or less is common."""
    model = load()
    return model.tokenizer.surprisal(word.encode(errors="replace").decode()) if model else 0


def load(notify: Notify = quietly) -> OnnxModel | None:
    """Return the process's one model. `notify` hears of a first download, and of a failure."""
    with _loading:
        if not _loaded:
            try:
                _loaded.append(OnnxModel("reranker", MODEL, notify))
            except QuothError as error:
                notify(f"Ranking by keywords alone. {error}")
                _loaded.append(None)
        return _loaded[0]


@lru_cache(_REMEMBERED_PAIRS)
def _score(model: OnnxModel, question: str, text: str) -> float:
    return float(model.run(question, text)[0])
