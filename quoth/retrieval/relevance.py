"""How directly a text answers a question, by a model that reads the two together."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from quoth.errors import QuothError
from quoth.retrieval.models.onnx_model import Notify, OnnxModel, prepare
from quoth.text.language import language_of

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"


def directness(question: str, texts: Sequence[str]) -> list[float] | None:
    """Return each text's log odds, or None if there is no model for the language."""
    is_english = {language_of(question), language_of(" ".join(texts)[:2000])} == {"en"}
    model = _load() if is_english else None
    return [float(model.run(question, text)[0]) for text in texts] if model else None


def fetch(language: str, notify: Notify) -> None:
    """Download the model ahead of its first use, where the wait can be explained."""
    if language == "en":
        with suppress(QuothError):
            prepare("classifier", MODEL, notify)


@cache
def _load() -> OnnxModel | None:
    try:
        return OnnxModel("classifier", MODEL)
    except QuothError:
        return None  # It only polishes an order that keywords and meaning give anyway.
