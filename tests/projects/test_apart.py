"""Projects at the command line, in Python and over MCP."""

import json
import subprocess
import sys
import zipfile

import pytest
from mcp import Client

from quoth import Assistant, QuothError
from quoth.cli import main
from quoth.files import write_atomically
from quoth.mcp_server import build_server
from quoth.sources.folders.walk import Walk


@pytest.fixture
def quoth(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["quoth", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        return (json.loads(out) if "--json" in arguments else out) if not ended.value.code else err

    return run


def titles(notes):
    return [note["title"] for note in notes]


def test_the_option_stands_anywhere_and_wins_over_the_variable(quoth, acme, birch, monkeypatch):
    assert titles(quoth("--project", "acme", "notes", "--json")) == ["The merger"]
    assert quoth("notes", "--json") == quoth("notes", "--project=birch cafe\u0301", "--json") == []
    assert "looked in “main”" in quoth("notes", "show", "The merger")

    monkeypatch.setenv("QUOTH_PROJECT", "Acme")
    assert "March" in quoth("notes", "show", "The merger")
    assert quoth("notes", "--json", "--project", "main") == []
    assert quoth("projects").startswith("* Acme ")


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["a topic", "--project", "acmee"], "Did you mean `Acme`?"),
        (["notes", "--project", "../Acme"], "There is no project"),
        (["notes", "--project", ""], "one name"),
        (["notes", "--project"], "one name"),
        (["notes", "--project", "acme", "--project", "main"], "one name"),
        (["projects", "new", "ACME"], "already"),
        (["projects", "new", "Main"], "already"),
        (["projects", "new", "../up"], "letters, digits"),
        (["projects", "new", "x" * 61], "up to 60"),
    ],
)
def test_a_wrong_name_is_refused_and_makes_nothing(quoth, acme, workspace, arguments, remedy):
    assert remedy in quoth(*arguments)
    assert {path.name for path in workspace.home.glob("*")} == {"projects"}
    assert {path.name for path in workspace.projects.glob("*")} == {"Acme", ".gitignore"}


def test_a_project_can_be_made_while_the_variable_names_it(quoth, workspace):
    write_atomically(workspace.dotenv, "QUOTH_PROJECT=new\n")
    quoth("projects", "new", "new")
    assert quoth("projects", "--json") == [{"name": "new", "path": str(workspace.projects / "new")}]


def test_no_command_takes_a_file_of_another_project(quoth, acme, birch, workspace):
    memo, own = acme.uploads / "memo.md", workspace.reports / "own.md"
    write_atomically(own, "# Own")

    for command in (["add", memo], ["verify", memo], ["a topic", f"--plan={memo}"]):
        assert "belongs to the project “Acme”" in quoth(*command)
        assert "belongs to the project “Acme”" in quoth(*command, "--project", birch.name)
    assert "belongs to the project “main”" in quoth("update", own, "--project", "acme")


def test_a_folder_is_read_without_the_other_projects_in_it(acme, birch, workspace):
    shared, unrelated = workspace.home / "law.md", workspace.projects / "no project/plan.md"
    for path in (shared, unrelated, workspace.uploads / "main.md"):
        write_atomically(path, "Words.")
    (workspace.projects / ".gitignore").unlink()

    assert set(Walk([workspace.home], birch).files) == {shared, unrelated}
    assert set(Walk([acme.uploads], workspace).files) == set()
    assert set(Walk([acme.root], acme).files) == {acme.uploads / "memo.md"}


def test_git_sees_no_project_but_quoth_reads_its_own(acme, workspace):
    subprocess.run(["git", "init", "-q"], cwd=workspace.home, check=True)
    assert subprocess.check_output(["git", "status", "--short"], cwd=workspace.home) == b""
    assert list(Walk([acme.uploads], acme).files) == [acme.uploads / "memo.md"]


async def test_settings_are_shared_and_preferences_may_be_a_projects_own(acme, birch, workspace):
    write_atomically(workspace.dotenv, "QUOTH_FRESH_DAYS=3\n")
    write_atomically(workspace.preferences, "Be brief.")
    write_atomically(acme.root / "preferences.md", "Write for a lawyer.")

    assert Assistant(project="acme").settings.memory.fresh_days == 3
    assert acme.preferences.read_text() == "Write for a lawyer."
    assert birch.preferences.read_text() == "Be brief."


async def test_a_backup_holds_one_project_and_is_not_mixed_into_another(acme, birch, workspace):
    write_atomically(workspace.roles / "mine.md", "A card.")
    async with Assistant(project="acme") as ours, Assistant() as main_one:
        await main_one.save_note("Shopping", "Eggs.")
        backup, other = await ours.backup(), await main_one.backup()
        with pytest.raises(QuothError, match="a backup of “Acme”"):
            await main_one.restore(backup)
    async with Assistant(project=birch.name) as empty:
        assert (await empty.restore(backup)).notes == 1

    assert backup.parent == acme.backups
    assert not {"roles/mine.md", "notes/shopping.md"} & set(zipfile.ZipFile(backup).namelist())
    assert not any("me" in name for name in zipfile.ZipFile(other).namelist())


@pytest.mark.parametrize(("project", "others"), [("main", 2), ("Birch Café", 0)])
async def test_an_mcp_client_stays_in_its_project(acme, birch, workspace, project, others):
    memo = str(acme.uploads / "memo.md")
    async with (
        Assistant(project=project) as assistant,
        Client(build_server(assistant, allow=[workspace.home])) as client,
    ):
        listed = (await client.call_tool("projects")).structured_content
        refusals = [
            await client.call_tool("verify", {"report": memo}),
            await client.call_tool("research", {"topic": "merger", "sources": [memo]}),
        ]

    assert (listed["current"], len(listed["others"])) == (project, others)
    assert all("belongs to the project" in each.content[0].text for each in refusals)
