import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest

from quoth.errors import NotFoundError, QuothError, UsageError
from quoth.handoffs import Result
from quoth.library import Library
from quoth.records import now
from quoth.records.steps import Step
from quoth.settings.memory import MemorySettings
from quoth.workspace import Workspace
from tests.library.samples import FARES, FERRY, in_another_process, page


def test_a_library_touches_nothing_until_it_is_used(library, workspace):
    assert not workspace.root.exists()


def test_a_page_that_changes_back_is_the_latest_again(library):
    first, second = page(FERRY), page(FARES)
    for snapshot in (first, second):
        library.snapshots.put(snapshot)
    assert library.snapshots.latest(first.source.url) == second
    library.snapshots.put(page(FERRY))
    latest = library.snapshots.latest(first.source.url)
    assert latest.text == first.text
    assert latest.source.retrieved > second.source.retrieved


def test_an_old_search_is_not_reused(library):
    library.snapshots.put_search("ferry", "[1]")
    assert library.snapshots.get_search("ferry", now() - timedelta(days=1)) == "[1]"
    assert library.snapshots.get_search("ferry", now()) is None


async def test_steps_are_replaced_by_key_and_listed_by_start(library):
    run = library.runs.create("research", "ferries", None)
    journal = library.runs.journal(run.id)
    early = Step(key="a", role="editor", kind="model", name="plan", started=now())
    late = early.model_copy(update={"key": "b", "started": now()})
    for step in (late, early, early):
        await journal.put(step)
    assert await journal.get("a") == early
    assert library.runs.steps(run.id) == [early, late]


def test_a_run_is_found_by_the_start_of_its_id(library):
    run = library.runs.create("research", "ferries", {"depth": "quick"})
    assert library.runs.get(run.id[:4].upper()) == run
    for name in ("", "%", "zz"):
        with pytest.raises(NotFoundError):
            library.runs.get(name)


def test_a_live_run_cannot_be_owned_twice_or_offered_for_resuming(library):
    run = library.runs.create("research", "ferries", None)
    with library.runs.own(run.id):
        assert library.runs.latest_unfinished() is None
        with pytest.raises(UsageError, match="still going"), library.runs.own(run.id):
            pass
    assert library.runs.latest_unfinished() == run


def test_each_run_keeps_a_report_name_of_its_own(library, workspace):
    one, other = (library.runs.create("research", "ferries", None).id for _ in range(2))
    workspace.reports.mkdir()
    (workspace.reports / "ferries-2.md").write_text("The user's own.")
    names = [library.runs.claim_name(run, "ferries") for run in (one, other, one)]
    assert names == ["ferries", "ferries-3", "ferries"]


def test_a_result_follows_a_workspace_that_is_moved(library, workspace, tmp_path):
    run = library.runs.create("research", "ferries", None).id
    library.runs.update(Result(run=run, status="complete", report=workspace.reports / "a.md"))
    library.close()
    moved = Workspace(workspace.root.rename(tmp_path / "moved"))
    with closing(Library(moved, MemorySettings())) as reopened:
        assert reopened.runs.get(run).result.report == moved.reports / "a.md"


def test_an_archive_from_a_newer_version_is_refused_untouched(library, workspace):
    library.archive.rows("PRAGMA user_version = 99")
    library.close()
    before = workspace.archive.read_bytes()
    with pytest.raises(QuothError, match=r"newer Quoth.*Upgrade"):
        library.notes.list()
    assert workspace.archive.read_bytes() == before


def test_a_damaged_archive_names_the_remedy(library, workspace):
    workspace.notes.mkdir(parents=True)
    workspace.archive.write_bytes(b"not a database " * 100)
    with pytest.raises(QuothError, match="quoth restore"):
        library.runs.list()


def test_a_full_disk_is_explained_and_loses_nothing(library):
    kept = library.snapshots.put(page(FERRY))
    with library.archive.reading() as connection:
        connection.execute("PRAGMA max_page_count = 1")
        with pytest.raises(sqlite3.OperationalError):
            library.snapshots.put(page(FARES * 5000))
    with pytest.raises(QuothError, match="Free some disk space"):
        library.snapshots.put(page(FARES * 5000))
    assert library.snapshots.latest(kept.source.url) == kept


def test_processes_and_threads_can_all_begin_one_archive_at_once(library, workspace):
    work = "for n in range(5): library.notes.save('Same title', 'Text.')"
    with ThreadPoolExecutor(8) as pool:
        jobs = [pool.submit(in_another_process, workspace, work) for _ in range(4)]
        jobs += [pool.submit(library.notes.save, "Same title", "Text.") for _ in range(10)]
    assert [job.exception() for job in jobs] == [None] * 14
    assert len(library.notes.list()) == len(list(workspace.notes.glob("same-title*.md"))) == 30


def test_listing_notes_loads_no_heavy_library(library, workspace):
    library.notes.sync()
    heavy = "{'numpy', 'chromadb', 'sqlite_utils', 'onnxruntime'}"
    work = f"library.notes.list(); print({heavy} & sys.modules.keys())"
    assert in_another_process(workspace, work).strip() == "set()"
