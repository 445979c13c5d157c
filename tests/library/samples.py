"""Model-written pages on made-up subjects, and short ways to file them."""

import subprocess
import sys
from pathlib import Path

from quoth.document.sentence import Sentence, Verdict
from quoth.handoffs import NoteDraft
from quoth.records import digest, now
from quoth.records.documents import Block, Evidence, Snapshot, Source
from quoth.retrieval.passages import cut

FERRY = "The Marlow ferry carries 240 passengers. It crosses the strait in 35 minutes."
FARES = "A return ticket costs 12 crowns. Children under six travel free."
BEES = "Tarn bees sleep through the winter in hollow oaks. Their honey is dark and bitter."


def page(*paragraphs, url="https://example.org/ferry", title="Ferry guide", **source):
    """Return a snapshot in which each paragraph is a passage, under a heading of its own."""
    text, blocks = "", []
    for number, paragraph in enumerate(paragraphs, 1):
        for kind, words in (("heading", f"Part {number}"), ("paragraph", paragraph)):
            blocks.append(Block(kind, len(text), len(text) + len(words), int(kind == "heading")))
            text += f"{words}\n\n"
    fields = {"id": digest(url, text), "url": url, "title": title, "retrieved": now(), **source}
    return Snapshot(source=Source(**fields), text=text, blocks=tuple(blocks))


def claim(text, evidence="E1", verdict=Verdict.SUPPORTED, kind="claim"):
    return Sentence(text=text, evidence=tuple(evidence.split()), verdict=verdict, kind=kind)


def file(library, title, *claims, snapshot=None, run="first", language="en", **draft):
    snapshot = library.snapshots.put(snapshot or page(FERRY, FARES))
    evidence = {f"E{n}": Evidence(id=f"E{n}", passage=p) for n, p in enumerate(cut(snapshot), 1)}
    draft = NoteDraft(title=title, statements=claims, **draft)
    return library.notes.file(draft, evidence, run=run, report=f"report-{run}", language=language)


def file_ferry(library, **options):
    statement = claim("The ferry takes 240 passengers.")
    return file(library, "The Marlow ferry", statement, tags=("Transport",), **options)


def file_bees(library, **options):
    bees = page(BEES, url="https://example.net/bees", title="Bee almanac")
    statement = claim("Tarn bees spend the winter asleep in hollow oaks.")
    return file(library, "Tarn bees", statement, snapshot=bees, tags=("nature/insects",), **options)


def in_another_process(workspace, code, check=True):
    """Run `code` with `library` open on the workspace, and return what it prints."""
    opening = (
        "import os, sys; from quoth.library import Library; from quoth.settings import Settings\n"
        "from tests.library.samples import *\n"
        "settings = Settings.load(sys.argv[1])\n"
        "library = Library(settings.workspace, settings.memory)\n"
    )
    command = [sys.executable, "-c", opening + code, str(workspace.root)]
    root = Path(__file__).parents[2]
    return subprocess.run(command, check=check, cwd=root, stdout=subprocess.PIPE, text=True).stdout
