"""The on-device models that Quoth uses unless it is told otherwise."""

from typing import Literal, NamedTuple

Kind = Literal["embedding", "classifier", "reranker"]


class DefaultModel(NamedTuple):
    kind: Kind
    purpose: str
    revision: str
    download_mb: int
    disk_mb: int
    licence: str


DEFAULT_MODELS = {
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": DefaultModel(
        "reranker",
        "ranks passages",
        "1427fd652930e4ba29e8149678df786c240d8825",
        493,
        128,
        "Apache-2.0, trained on non-commercial data",
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": DefaultModel(
        "embedding",
        "searches memory by meaning",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        480,
        128,
        "Apache-2.0",
    ),
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli": DefaultModel(
        "classifier",
        "checks English",
        "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
        879,
        656,
        "MIT, trained partly on non-commercial data",
    ),
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7": DefaultModel(
        "classifier",
        "checks other languages",
        "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
        574,
        350,
        "MIT, trained partly on non-commercial data",
    ),
}
