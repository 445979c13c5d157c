import numpy as np

from quoth.retrieval.models.embedder import load_embedder
from quoth.settings.memory import MemorySettings
from tests.library.samples import FERRY, file_ferry, page


def test_the_index_files_hold_nothing_of_the_processs_memory(library, workspace):
    file_ferry(library)
    library.memory.recall("ferry")
    [slots] = workspace.memory.rglob("data_level0.bin")
    slots.write_bytes(slots.read_bytes()[:-20] + b"left on the heap....")
    library.memory.recall("ferry")
    assert not slots.read_bytes().strip(b"\0")


def test_blanking_leaves_every_saved_vector(library, workspace):
    library.memory.add(page(*(f"{FERRY} Trip {n}." for n in range(1100))))
    embedder = load_embedder(MemorySettings().embedding_model)
    entries = library.archive.column("SELECT id FROM entries")
    vectors = np.random.default_rng(1).normal(size=(1100, embedder.dimensions)).astype("f4")
    library.memory.vectors.use(embedder)
    library.memory.vectors.put(entries, vectors, embedder)
    library.memory.index.catch_up()
    assert next(workspace.memory.rglob("data_level0.bin")).stat().st_size > vectors[:1000].nbytes
    for at in (0, 99, 999, 1099):
        assert library.memory.index.nearest(vectors[at], 50)[0] == entries[at]
