"""What a plain Chroma client finds in `memory/`."""

import sys
import threading

import chromadb
import pytest

from quoth.cli import main
from quoth.files import write_atomically
from quoth.library.memory import Memory
from quoth.records import now
from quoth.retrieval.models.embedder import load_embedder
from tests.support.site import TOPIC


@pytest.fixture
def no_indexing():
    """These runs are indexed, as users' are."""


async def test_the_first_runs_notes_and_cited_passages_are_there(assistant, workspace, site):
    write_atomically(workspace.memory / "README.md", "Not Chroma's.")
    async with assistant:
        result = await assistant.research(TOPIC, depth="quick")
        notes = await assistant.notes()
        report = assistant.library.runs.report(result.report.stem)

    with chromadb.PersistentClient(workspace.memory) as client:
        entries = client.get_collection("entries")
        held = entries.get()
        asked = load_embedder(entries.metadata["embedding_model"]).embed([TOPIC])
        assert "barrage" in entries.query(asked, n_results=1)["documents"][0][0]
        assert await assistant.recall("turbines")  # Beside the plain client, in one process.

    cited = {name for sentence in report.sentences for name in sentence.evidence}
    assert {it.passage.text for it in report.evidence if it.id in cited} <= set(held["documents"])
    assert {each.get("note") for each in held["metadatas"]} == {None, *(it.id for it in notes)}
    for each in held["metadatas"]:
        assert each["date"] == str(now().date()) and each["source"].startswith((site.url, "file:"))

    await assistant.forget(report.evidence[0].passage.source.url)
    assert [path.name for path in workspace.memory.iterdir()] == ["README.md"]


def test_the_result_is_printed_first_and_the_command_ends_after(site, monkeypatch):
    printed, order = threading.Event(), []
    monkeypatch.setattr("quoth.cli.running.say", lambda text: printed.set())
    monkeypatch.setattr(Memory, "take_in", lambda *_: order.append(printed.wait(60)))
    monkeypatch.setattr(sys, "argv", ["quoth", TOPIC, "--depth", "quick"])
    for name, value in site.environment.items():
        monkeypatch.setenv(name, value)

    with pytest.raises(SystemExit):
        main()

    assert order == [True]
