"""Prepare the on-device models, so that no test with a deadline waits for a first download."""

from quoth.checking import entailment
from quoth.retrieval import relevance
from quoth.retrieval.models.preparing import prepare
from quoth.settings.memory import MemorySettings


def prepare_models():
    prepare("embedding", MemorySettings().embedding_model, print)
    for name in (entailment.ENGLISH_MODEL, entailment.MULTILINGUAL_MODEL):
        prepare("classifier", name, print)
    prepare("reranker", relevance.MODEL, print)


if __name__ == "__main__":
    prepare_models()
