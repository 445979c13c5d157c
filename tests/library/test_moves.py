"""A file that moves, alone or with its workspace, stays one document."""

import os
import shutil

import pytest

from quoth import Assistant
from tests.library.test_forget import files_holding

OLD = "# Meals\n\nThe meal allowance is 35 zorkmids a day. Staff keep each receipt for a year.\n"
NEW = OLD.replace("35 zorkmids", "48 quatloos")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


async def recalled(assistant):
    hits = await assistant.recall("meal allowance")
    return [(hit.source, hit.text.split()[4]) for hit in hits if "allowance" in hit.text]


@pytest.mark.parametrize("forget_by", ["old", "new"])
async def test_a_file_that_is_renamed_and_edited_is_followed(workspace, tmp_path, forget_by):
    old, new = write(tmp_path / "a/old.md", OLD), tmp_path / "b/new.md"
    async with Assistant() as assistant:
        await assistant.add(old)
        old.unlink()
        await assistant.add(write(new, NEW))
        assert await recalled(assistant) == [(new.as_uri(), "48")]
        await assistant.forget(str({"old": old, "new": new}[forget_by]))
    assert files_holding(workspace, "zorkmid", "quatloo") == []


async def test_it_is_forgotten_by_a_name_that_it_was_never_added_by(workspace, tmp_path):
    old = write(tmp_path / "old.md", OLD)
    async with Assistant() as assistant:
        await assistant.add(old)
        await assistant.forget(str(write(old.rename(tmp_path / "new.md"), NEW)))
    assert files_holding(workspace, "zorkmid") == []


async def test_files_from_one_template_are_told_apart(tmp_path):
    kept, moved = write(tmp_path / "in/a.md", OLD), write(tmp_path / "in/z.md", NEW)
    os.utime(moved, (1e9, 1e9))
    async with Assistant() as assistant:
        await assistant.add(kept.parent)
        moved = moved.rename(tmp_path / "in/y.md")
        third = write(tmp_path / "in/b.md", NEW.replace("48", "50"))
        await assistant.add(kept.parent)
        await assistant.forget(str(tmp_path / "in/z.md"))
        assert sorted(await recalled(assistant)) == [(kept.as_uri(), "35"), (third.as_uri(), "50")]


async def test_a_file_that_has_left_its_folder_no_longer_answers(workspace, tmp_path):
    old = write(tmp_path / "in/old.md", OLD)
    async with Assistant() as assistant:
        await assistant.add(old.parent)
        write(old.rename(tmp_path / "in/new.md"), "Nothing here is as it was.")
        await assistant.add(old.parent)
        assert await recalled(assistant) == []
        await assistant.forget(str(old.parent))
    assert files_holding(workspace, "zorkmid") == []


@pytest.mark.parametrize("how", ["moved", "moved by 0.1", "copied", "restored"])
async def test_uploads_go_with_their_workspace(workspace, tmp_path, how):
    async with Assistant() as assistant:
        await assistant.add(write(workspace.uploads / "meals.md", OLD))
        backup = await assistant.backup(tmp_path / "backup.zip")
        if how == "moved by 0.1":
            assistant.library.archive.change("DELETE FROM facts WHERE name = 'root'")
    root = tmp_path / "new home"
    if how != "restored":
        (shutil.copytree if how == "copied" else shutil.move)(workspace.root, root)
    async with Assistant(root) as assistant:
        if how == "restored":
            await assistant.restore(backup)
        upload = root / "uploads/meals.md"
        assert await recalled(assistant) == [(upload.as_uri(), "35")]
        await assistant.add(write(upload, "The meal allowance is 48 quatloos."))
        assert await recalled(assistant) == [(upload.as_uri(), "48")]
        await assistant.forget(str(upload))
    assert files_holding(assistant.workspace, "zorkmid", "quatloo") == []
    assert (workspace.uploads / "meals.md").exists() == (how in ("copied", "restored"))
