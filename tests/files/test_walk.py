import os

import pytest

from quoth.errors import UsageError
from quoth.sources.folders import walk
from quoth.sources.folders.walk import Walk
from tests.files.samples import fill


@pytest.fixture
def folder(tmp_path):
    return tmp_path.resolve() / "papers"


def touch(folder, *names):
    return fill(folder, dict.fromkeys(names, "Text."))


def found(named, workspace):
    return {path.relative_to(named).as_posix() for path in Walk([named], workspace).files}


def reasons(named, workspace):
    return {each.url.rpartition("/")[2]: each.reason for each in Walk(named, workspace).skipped}


def test_hidden_files_and_those_of_tools_are_counted_but_never_named(folder, workspace):
    unwanted = (".env.txt", ".git/a.md", "~$draft.docx", "node_modules/a.md", "id_rsa", "a.mp3")
    touch(folder, "a.md", "deep/er/B.PDF", *unwanted)
    assert found(folder, workspace) == {"a.md", "deep/er/B.PDF"}
    result = Walk([folder], workspace)
    assert result.skipped == []
    assert result.notice.endswith(": 4 hidden or ignored and 2 not documents (a.mp3, id_rsa).")


def test_the_parts_of_a_saved_page_are_no_documents(folder, workspace):
    touch(folder, "ferry.html", "ferry_files/frame.html", "tax_files/a.md")
    assert found(folder, workspace) == {"ferry.html", "tax_files/a.md"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_ignore_files_work_as_in_git(folder, workspace, encoding):
    touch(
        folder, "top.md", "a.txt", "build/a.md", "in/top.md", "in/keep.txt", "in/b.txt", "in/c.md"
    )
    rules = "*.txt\r\n# A comment\r\n/top.md\r\nbuild/\r\n".encode(encoding)
    fill(folder, {".gitignore": rules, "in/.gitignore": "!keep.txt", "in/.quothignore": "c.md"})
    assert found(folder, workspace) == {"in/top.md", "in/keep.txt"}


def test_an_empty_ignore_file_or_a_pattern_that_git_would_pass_over_is_harmless(folder, workspace):
    fill(touch(folder, "a.md", "b.md"), {".ignore": "", ".gitignore": "build\\\n!\n[z-a]\nb.md\n"})
    assert found(folder, workspace) == {"a.md"}


def test_the_repository_around_a_folder_has_its_say_unless_it_ignores_it_all(folder, workspace):
    touch(folder, ".git/HEAD", "docs/a.md", "docs/secret.md", "data/in/a.md")
    fill(folder, {".gitignore": "secret.md\ndata/\n"})
    assert found(folder / "docs", workspace) == {"a.md"}
    assert found(folder / "data", workspace) == {"in/a.md"}
    assert found(folder / "data" / "in", workspace) == {"a.md"}


def test_a_file_that_is_named_is_read_whatever_it_is_called(folder, workspace):
    fill(touch(folder, ".plan", "a.log"), {".gitignore": "*.log"})
    named = [folder / ".plan", folder / "a.log"]
    assert list(Walk(named, workspace).files) == named


def test_no_link_is_followed(folder, workspace):
    touch(folder.parent, "private/diary.md", "papers/a.md", "papers/.env")
    links = {"out.md": "../private/diary.md", "away": "../private", "loop": ".", "keys.md": ".env"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    assert found(folder, workspace) == {"a.md"}
    out = "It is a link that leads out of the folder."
    assert reasons([folder], workspace) == {"away": out, "out.md": out}
    assert "has become a link" in reasons([folder / "out.md"], workspace)["out.md"]


def test_what_cannot_be_read_is_named_with_a_remedy(folder, workspace):
    touch(folder, "budget.DOC", "empty/.keep")
    os.mkfifo(folder / "pipe.txt")
    assert reasons([folder, folder / "empty", folder / "gone.md"], workspace) == {
        "budget.DOC": "Quoth does not read .DOC files. Save it as DOCX.",
        "pipe.txt": "It is a device or a pipe. Save its contents in a file.",
        "empty": "It holds no document, other than any that are hidden or ignored.",
        "gone.md": "It cannot be opened: No such file or directory.",
    }


def test_the_workspace_gives_only_what_quoth_did_not_write(workspace):
    root = touch(workspace.root, "notes/a.md", "reports/a.md", "lessons.md", "uploads/a.md")
    assert found(root.resolve(), workspace) == {"uploads/a.md"}
    assert "never evidence" in reasons([root.resolve() / "reports" / "a.md"], workspace)["a.md"]


@pytest.mark.parametrize(("limit", "suffix"), [("MAX_DOCUMENTS", "md"), ("MAX_ENTRIES", "png")])
def test_too_large_a_folder_is_refused(folder, workspace, monkeypatch, limit, suffix):
    monkeypatch.setattr(walk, limit, 2)
    with pytest.raises(UsageError, match=r"over 2 .*\.quothignore"):
        Walk([touch(folder, *(f"{name}.{suffix}" for name in "abc"))], workspace)
