"""Asks an on-device model whether one text follows from another."""

import math
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

from quoth.retrieval.models.onnx_model import Notify, OnnxModel, quietly

ENGLISH_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"

_TINY = 1e-9
_loaded: dict[str, OnnxModel] = {}
_loading = Lock()


class Inference(NamedTuple):
    """Three probabilities, which add up to one."""

    entailment: float
    neutral: float
    contradiction: float

    @property
    def log_odds(self) -> float:
        """Of entailment. Unlike probabilities, these still differ where both are near one."""
        return math.log((self.entailment + _TINY) / (self.neutral + self.contradiction + _TINY))


def load(*, english: bool, notify: Notify = quietly) -> OnnxModel:
    name = ENGLISH_MODEL if english else MULTILINGUAL_MODEL
    with _loading:
        if name not in _loaded:
            _loaded[name] = OnnxModel("classifier", name, notify)
        return _loaded[name]


@lru_cache(maxsize=4096)
def infer(premise: str, claim: str, *, english: bool) -> Inference:
    model = load(english=english)
    chances = model.run(premise, claim).tolist()
    return Inference(**dict(zip(model.labels, chances, strict=True)))
