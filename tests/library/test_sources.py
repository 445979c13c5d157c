"""Listing stored sources, and reading them a part at a time."""

from datetime import timedelta

import pytest
from mcp import Client
from typer.testing import CliRunner

from quoth import Assistant
from quoth.cli import app
from quoth.errors import NotFoundError
from quoth.mcp_server import build_server
from quoth.records.documents import Block, Snapshot
from quoth.records.sources import PART_CHARACTERS
from quoth.web.pages.source_text import runs_of
from tests.support.reports import CREATED, source

ROWS = ["Branch\tLoans", *(f"Branch {number}\t{number * 7}" for number in range(6000))]


def store(library, name, lines, kind="paragraph", pages=(), **facts):
    text, blocks = "", []
    for line in lines:
        blocks.append(Block(kind, len(text), len(text + line), head=kind == "row" and not text))
        text += f"{line}\n"
    origin = source(name, facts.pop("title", name), **facts)
    snapshot = Snapshot(source=origin, text=text.strip(), blocks=tuple(blocks), page_starts=pages)
    return library.snapshots.put(snapshot)


@pytest.fixture
async def assistant():
    async with Assistant() as assistant:
        yield assistant


@pytest.mark.parametrize("lines", [ROWS, ["One line. " * 9000], ["Short.", "字" * 30_000, "End."]])
async def test_reading_on_gives_all_of_the_text_once(assistant, lines):
    stored, parts = store(assistant.library, "long", lines), []

    while not parts or parts[-1].end < parts[-1].length:
        parts.append(await assistant.read_source(stored.source.url, parts[-1].end if parts else 0))

    assert "".join(part.text for part in parts) == stored.text
    assert max(len(part.text) for part in parts) <= PART_CHARACTERS


async def test_a_row_far_down_comes_with_its_heads_its_page_and_its_mark(assistant):
    stored = store(assistant.library, "loans", ROWS, "row", pages=(0, 50_000, 100_000))

    part = await assistant.read_source(stored.source.id, quote="branch 4000 28000")

    [rows] = runs_of(part, part.quoted)
    marked = [it.text for row in rows.rows for cell in row.cells for it in cell if it.is_marked]
    assert (part.columns, rows.page, marked) == (("Branch", "Loans"), 2, ["Branch 4000", "28000"])


async def test_a_quote_is_found_in_the_version_that_has_it(assistant):
    url = "https://harbour.example/dues"
    old = store(assistant.library, "old", ["Dues are 5 crowns.", "Pay\nat the office."], url=url)
    later = CREATED + timedelta(days=1)
    new = store(assistant.library, "new", ["Dues are 6 crowns."], url=url, retrieved=later)

    part = await assistant.read_source(f"{url}#top", quote="“5 crowns” … “Pay at the office”")

    assert (part.source.id, part.newer) == (old.source.id, new.source.id)
    assert [part.between(*each) for each in part.quoted] == ["5 crowns", "Pay\nat the office"]
    assert (await assistant.read_source(url)).source.id == new.source.id
    assert [each.id for each in await assistant.sources(everything=True)] == [new.source.id]


async def test_only_what_is_stored_can_be_read(assistant, tmp_path):
    (path := tmp_path / "diary.md").write_text("Never added.")
    for name in (str(path), path.as_uri(), "https://harbour.example/", "", "\0"):
        with pytest.raises(NotFoundError, match="not stored"):
            await assistant.read_source(name)


async def test_the_list_is_of_the_users_own_unless_all_are_asked_for(assistant):
    library = assistant.library
    store(library, "met", ["Met in research."])
    store(library, "file", ["A lease."], url="file:///leases/Cedar%20Court%C3%A9.md")
    library.sources.mark_added([store(library, "added", ["Added."]).source.id])

    async def titles(*words, **options):
        return {each.title for each in await assistant.sources(*words, **options)}

    assert await titles() == {"file", "added"}
    assert await titles(everything=True) == {"file", "added", "met"}
    assert await titles("cedar Courté") == {"file"}


async def test_a_client_reads_around_a_quote(assistant):
    stored = store(assistant.library, "loans", ROWS, "row")
    async with Client(build_server(assistant)) as client:
        wanted = {"name": stored.source.url, "quote": "Branch 5000"}
        part = (await client.call_tool("read_source", wanted)).structured_content

    assert "Branch 5000\t35000" in part["text"] and "blocks" not in part


def test_the_command_says_how_to_read_on(library):
    stored = store(library, "loans", ROWS, "row").source

    listed = CliRunner().invoke(app, ["sources", "--all"])
    shown = CliRunner().invoke(app, ["sources", "show", stored.id])

    assert stored.url in listed.stdout and shown.stdout.startswith("Branch\tLoans\n")
    assert f"quoth sources show {stored.id} --start 2" in shown.stderr
