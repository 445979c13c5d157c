import pytest

from quoth.retrieval.models.embedder import load_embedder
from quoth.settings.memory import MemorySettings


@pytest.fixture(scope="session")
def embedder():
    return load_embedder(MemorySettings().embedding_model)
