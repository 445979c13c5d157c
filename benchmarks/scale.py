"""How the archive copes with size: `python -m benchmarks.scale DATA`.

Passages are random mixtures of sentences from the corpora in DATA (see `benchmarks.retrieval`),
with random vectors, which are the worst case for the index. Queries are real, and are embedded.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

import numpy as np

from benchmarks.retrieval import document, rows
from quoth.library import Library
from quoth.retrieval.models.embedder import load_embedder
from quoth.settings.memory import MemorySettings
from quoth.text.sentences import sentence_spans
from quoth.workspace import Workspace

SIZES = (10_000, 100_000)
NOTES = 10_000
QUERIES = 200
PASSAGES_PER_DOCUMENT = 50


def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def paragraphs(data):
    texts = [row["text"] for name in ("wice", "xquad-en") for row in rows(data, f"corpus-{name}")]
    sentences = [text[start:end] for text in texts for start, end in sentence_spans(text)]
    chance = random.Random(0)
    while True:
        paragraph = ""
        while len(paragraph) < 400:
            paragraph += f"{chance.choice(sentences)[:200]} "
        yield paragraph.strip()


def give_random_vectors(library):
    library.memory.catch_up(seconds=0)
    embedder = load_embedder(MemorySettings().embedding_model)
    entries = library.archive.column("SELECT id FROM entries WHERE embedded = 0")
    vectors = np.random.default_rng(0).normal(size=(len(entries), embedder.dimensions))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    library.memory.vectors.put(entries, vectors, embedder)
    library.memory.catch_up(everything=True)


def fill_with_passages(library, texts, size):
    with library.archive.writing():
        while (held := library.archive.value("SELECT count(*) FROM entries")) < size:
            text = "\n".join(next(texts) for _ in range(PASSAGES_PER_DOCUMENT))
            library.memory.add(document(held, "", text))
    give_random_vectors(library)


def fill_with_notes(library, texts):
    library.notes.sync()
    for number in range(len(list(library.workspace.notes.glob("note-*"))), NOTES):
        path = library.workspace.notes / f"note-{number}.md"
        text = f"# Note {number}\n\n{next(texts)}\n\n[[note-{number // 2}]]\n"
        path.write_text(f"---\ntags: [tag-{number % 100}]\n---\n{text}", encoding="utf-8")
        os.utime(path, (1e9, 1e9))
    give_random_vectors(library)


def recall_p95(library, queries):
    library.memory.recall("warming up")
    return quantiles([seconds(library.memory.recall, query) for query in queries], n=20)[-1]


def command_seconds(library, *arguments):
    command = [sys.executable, *arguments]
    environment = {**os.environ, "QUOTH_HOME": str(library.workspace.root)}

    def run():
        subprocess.run(command, env=environment, check=True, capture_output=True)

    return median(seconds(run) for _ in range(5))


def opened(folder):
    return closing(Library(Workspace(folder.resolve()), MemorySettings()))


def measure(data, folder):
    texts = paragraphs(data)
    asked = [row["text"] for name in ("wice", "xquad-en") for row in rows(data, f"queries-{name}")]
    # The embedder remembers texts, so each size gets queries of its own.
    queries = random.Random(0).sample(sorted(set(asked)), QUERIES * len(SIZES))
    for turn, size in enumerate(SIZES):
        with opened(folder / str(size)) as library:
            fill_with_passages(library, texts, size)
            own = queries[turn :: len(SIZES)]
            yield f"Warm recall, p95, {size:,} passages", recall_p95(library, own)
    with opened(folder / "notes") as library:
        fill_with_notes(library, texts)
        unchanged = median(seconds(library.notes.sync) for _ in range(9))
        yield f"Noticing that {NOTES:,} notes are unchanged", unchanged
        commands = {
            "Cold `quoth recall` there": ("-m", "quoth", "recall", queries[0]),
            "`quoth notes` there": ("-m", "quoth", "notes"),
            "Importing sentence-transformers": (
                "-c",
                "import sentence_transformers",
            ),
        }
        for name, arguments in commands.items():
            yield name, command_seconds(library, *arguments)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, help="Keep the workspaces here, to build only once.")
    arguments = parser.parse_args()
    print("| Measure | Milliseconds |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, taken in measure(arguments.data, arguments.keep or Path(scratch)):
            print(f"| {name} | {taken * 1000:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
