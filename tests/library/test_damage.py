"""A damaged archive gives its cause and the remedy, and the remedy works."""

import pytest

from quoth.library.archive import DamagedArchiveError
from quoth.records import now
from quoth.records.steps import Step
from tests.library.samples import file_ferry

READERS = {
    "runs.result": lambda library: library.runs.list(),
    "runs.input": lambda library: library.runs.list(),
    "steps.step": lambda library: library.runs.steps(library.runs.list()[0].id),
    "reports.report": lambda library: library.runs.report("ferry"),
    "notes.tags": lambda library: library.notes.list(),
    "revisions.saved": lambda library: library.notes.history("The Marlow ferry"),
    "sources.body": lambda library: library.snapshots.latest("https://example.org/ferry"),
    "sources.source": lambda library: library.memory.recall("children travel free"),
    "entries.structure": lambda library: library.memory.recall("children travel free"),
}


@pytest.mark.parametrize("place", READERS)
@pytest.mark.parametrize("damage", ["'{\"cut sho'", "CAST(x'7bff7d' AS TEXT)"])
async def test_a_damaged_row_names_the_remedy(library, place, damage):
    note, run = file_ferry(library), library.runs.create("research", "ferries", None)
    step = Step(key="a", role="editor", kind="model", name="plan", started=now())
    await library.runs.journal(run.id).put(step)
    library.archive.change("INSERT INTO reports VALUES ('ferry', '', '')")
    library.memory.recall("ferry")
    backup = library.backup()
    library.archive.change("UPDATE {} SET {} = {}".format(*place.split("."), damage))
    with pytest.raises(DamagedArchiveError, match=r"archive\.db.*quoth restore"):
        READERS[place](library)
    library.restore(backup)
    assert (library.notes.list(), library.runs.list()) == ([note], [run])


def test_an_empty_file_is_not_taken_for_a_new_archive(library, workspace):
    note, backup = file_ferry(library), library.backup()
    library.close()
    workspace.archive.write_bytes(b"")
    with pytest.raises(DamagedArchiveError, match=r"is empty.*quoth restore"):
        library.notes.list()
    assert workspace.archive.read_bytes() == b""
    library.restore(backup)
    assert library.notes.history(note.id)[0].cause == "research"
