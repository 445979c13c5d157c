"""Listing, finding, renaming, deleting and restoring reports, through Python, the CLI and MCP."""

import json
from codecs import BOM_UTF8
from datetime import timedelta

import pytest
from mcp import Client
from typer.testing import CliRunner

from quoth import Assistant
from quoth.cli import app
from quoth.errors import ConflictError, NotFoundError, UsageError
from quoth.mcp_server import build_server
from quoth.publish import publish
from quoth.publish.opening import best_paragraph, retitled, title_of
from quoth.team.delivery import report_lock
from quoth.watching import Subject
from tests.library.test_forget import files_holding
from tests.support.reports import CHINESE, CREATED, ENGLISH, claim, paragraph, report

GULLS = report(
    paragraph(claim("Herring gulls nest on the sluice towers.", "E1")),
    title="A colony of gulls",
    created=CREATED + timedelta(days=30),
)


@pytest.fixture
def folder(workspace):
    old = CHINESE.model_copy(update={"created": CREATED - timedelta(days=400)})
    for name, each in (("tides", ENGLISH), ("gulls", GULLS), ("v1.2 潮汐", old)):
        publish(each, workspace.reports / f"{name}.md")
    return workspace.reports


@pytest.fixture
async def assistant(folder):
    async with Assistant() as assistant:
        yield assistant


async def names(assistant, *query, **options):
    return [each.name for each in await assistant.reports(*query, **options)]


async def test_reports_are_sorted_and_found_by_their_words(assistant):
    assert await names(assistant) == ["gulls", "tides", "v1.2 潮汐"]
    assert await names(assistant, sort="oldest") == ["v1.2 潮汐", "tides", "gulls"]
    assert await names(assistant, "", 1, 1, sort="title") == ["tides"]
    assert await names(assistant, since="2026-04") == ["gulls"]
    assert await names(assistant, "Where does a herring gull sleep or nest?") == ["gulls"]
    assert await names(assistant, CHINESE.title[:4]) == ["v1.2 潮汐"]
    assert await names(assistant, "barrage", citing="journal.example") == ["tides"]
    for query in ("banana bread", "gulls bananas", "the", '" OR *', "\udc80"):
        assert await names(assistant, query) == []


async def test_the_list_follows_the_files_and_leaves_out_what_is_no_report(assistant, folder):
    await assistant.reports()
    path = folder / "gulls.md"
    path.write_text(path.read_text().replace("Herring gulls", "Kittiwakes"), "utf-16")
    (folder / "tides.json").write_text("{}")
    (folder / "alone.json").write_text("{}")
    for suffix in (".md", ".json"):
        (folder / f"broken{suffix}").symlink_to("nowhere")

    [found] = await assistant.reports("kittiwake")

    assert (found.gist, found.sources) == ("Kittiwakes nest on the sluice towers.", 1)
    assert await names(assistant) == ["gulls", "v1.2 潮汐"]
    assert files_holding(assistant.workspace, "ittiwake") in ([], [path])


async def test_a_new_title_outlives_the_next_version_and_changes_nothing_else(assistant, folder):
    path, title = folder / "gulls.md", "Gulls: *all* <b>of them</b> [#1]"
    path.write_bytes(before := BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))

    renamed = await assistant.rename_report("gulls", title)

    assert (renamed.title, renamed.former_title) == (title, GULLS.title)
    assert "Gulls: *all* &lt;b&gt;" in path.with_suffix(".html").read_text()
    await assistant.rename_report(path, renamed.former_title)
    assert path.read_bytes() == before
    await assistant.rename_report("reports/gulls.md", title)
    publish(GULLS.model_copy(update={"summary": ENGLISH.summary}), path)
    assert (await assistant.reports(limit=1))[0].title == title
    with pytest.raises(UsageError, match="1 to 300"):
        await assistant.rename_report("gulls", " \n")


@pytest.mark.parametrize("top", ["", "---\n# a comment\ntags: [x]\n---\n", "<!-- mine -->\n\n"])
@pytest.mark.parametrize("heading", ["# Old\n\n", ""])
def test_only_the_title_is_replaced(top, heading):
    body = "Text.\n\n```sh\n# not a title\n```\n"

    text = retitled(top + heading + body, "New")

    assert (text, title_of(text)) == (f"{top}# New\n\n{body}", "New")


def test_a_report_is_shown_by_its_best_paragraph_as_plain_text():
    text = "# Silt\n\nTides turn.[^1]\n\n## Dredging silt\n\n- **Silt** is dredged.[^2]\n\n[^1]: x"

    assert best_paragraph(text, "dredging silt") == "Silt is dredged."


async def test_deleting_takes_only_the_reports_own_files_and_can_be_undone(assistant, folder):
    await assistant.export(folder / "gulls.md", "csl-json")
    (folder / "gulls.docx").write_text("The user's own.")
    before = {path: path.read_bytes() for path in folder.iterdir()}

    await assistant.delete_report("gulls")

    assert [path.name for path in folder.glob("gulls*")] == ["gulls.docx"]
    assert (await names(assistant, "gulls"), await names(assistant, deleted=True)) == (
        [],
        ["gulls"],
    )
    with pytest.raises(NotFoundError, match="quoth reports restore gulls"):
        await assistant.rename_report("gulls", "Birds")
    await assistant.restore_report("gulls")
    assert {path: path.read_bytes() for path in folder.glob("*.*")} == before


async def test_a_name_that_is_taken_is_never_written_over(assistant, folder):
    await assistant.delete_report("gulls")
    publish(ENGLISH, folder / "gulls.md")

    restored = await assistant.restore_report("gulls")

    assert (restored.name, restored.title) == ("gulls-2", GULLS.title)
    assert ENGLISH.title in (folder / "gulls.md").read_text()


async def test_only_a_deleted_report_is_erased_with_its_versions_and_watch(assistant, folder):
    for name in ("gulls", "tides"):
        publish(GULLS.model_copy(update={"title": "Second"}), folder / f"{name}.md")
    assistant.watches().put(Subject(report="gulls"), 24)
    with pytest.raises(NotFoundError, match="no deleted report"):
        await assistant.erase_report("gulls")

    await assistant.delete_report("gulls")
    await assistant.erase_report("gulls")

    assert list(folder.rglob("gulls*")) == assistant.watches().all() == []
    assert list(folder.glob("earlier/tides*.md"))


async def test_erasing_follows_a_report_through_its_names_and_spares_anothers(assistant, folder):
    def write(name, run):
        for title in ("First", "Second"):
            publish(GULLS.model_copy(update={"run": run, "title": title}), folder / f"{name}.md")

    def rename(old, new):
        for file in folder.glob(f"{old}.*"):
            file.rename(file.with_stem(new))

    write("auks", "aaaa")
    write("terns", "bbbb")
    rename("terns", "kept")
    rename("auks", "terns")

    await assistant.delete_report("terns")
    await assistant.erase_report("terns")

    assert [json.loads(it.read_bytes())["run"] for it in folder.glob("earlier/*.json")] == ["bbbb"]


async def test_what_is_elsewhere_or_being_written_is_left_alone(assistant, folder, tmp_path):
    publish(GULLS, tmp_path / "gulls.md")
    with pytest.raises(NotFoundError, match="is not in"):
        await assistant.delete_report(tmp_path / "gulls.md")
    with report_lock(assistant.library, folder / "gulls.md"), pytest.raises(ConflictError):
        await assistant.delete_report("gulls")

    assert await names(assistant, deleted=True) == []


def test_the_commands_say_how_to_undo(folder):
    def quoth(*arguments):
        return CliRunner().invoke(app, ["reports", *arguments], catch_exceptions=False).stdout

    assert quoth("rename", "gulls", "Birds").endswith("rename gulls 'A colony of gulls'\n")
    assert quoth("delete", "v1.2 潮汐").endswith("quoth reports restore 'v1.2 潮汐'\n")
    assert CHINESE.title in quoth("--deleted")
    assert str(folder / "v1.2 潮汐.md") in quoth("restore", "v1.2 潮汐.md")
    assert [each["title"] for each in json.loads(quoth("--search", "birds", "--json"))] == ["Birds"]


async def test_a_client_finds_renames_and_restores_but_cannot_delete(assistant):
    await assistant.delete_report("gulls")
    async with Client(build_server(assistant)) as client:
        offered = [tool.name for tool in (await client.list_tools()).tools]
        await client.call_tool("restore_report", {"report": "gulls"})
        await client.call_tool("rename_report", {"report": "gulls", "title": "Birds"})
        found = await client.call_tool("list_reports", {"query": "herring"})

    assert [each["title"] for each in found.structured_content["result"]] == ["Birds"]
    assert not [name for name in offered if name.startswith(("delete", "erase", "forget"))]
