import os
import re
import shutil

import pytest

from quoth.errors import UsageError
from quoth.library.notes import EditCollisionError
from tests.library.samples import claim, file, file_bees, file_ferry, in_another_process

OWN = "---\ntitle: Café 渡轮\ntags: [harbour]\n---\nThe café by the 码头 opens at dawn.\n"


def read(path):
    return path.read_text(encoding="utf-8")


def append(path, text):
    path.write_text(read(path) + text, encoding="utf-8")


def extend(library):
    return file(library, "The Marlow ferry", claim("A ticket costs 12 crowns.", "E2"), run="2")


@pytest.fixture
def path(library):
    return library.notes.path(file_ferry(library))


def test_an_edit_reaches_recall_and_survives_the_next_run(library, path):
    append(path, "\nBring a quilted raincoat.\n")
    assert library.memory.recall("quilted")[0].text == "Bring a quilted raincoat."
    extend(library)
    assert "raincoat" in read(path)
    assert [r.cause for r in library.notes.history(path.name)] == ["research", "file", "research"]


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(library, path):
    os.utime(path, (1e9, 1e9))
    note = library.notes.list()[0]
    path.write_text(read(path).replace("takes 240", "takes 250"), encoding="utf-8")
    os.utime(path, (1e9, 1e9))
    assert "takes 250" in library.notes.get(note.id).text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_of_the_users_is_a_note_and_is_left_alone(library, workspace, encoding, newline):
    path = workspace.notes / "Trips" / "My Note.MD"
    path.parent.mkdir(parents=True)
    path.write_text(OWN, encoding=encoding, newline=newline)
    before = path.read_bytes()
    [note] = library.notes.list()
    assert (note.title, note.tags, note.text) == ("Café 渡轮", ("harbour",), OWN)
    assert path.read_bytes() == before


def test_a_note_that_is_renamed_and_edited_keeps_its_history_and_backlinks(library, path):
    note, linking = library.notes.get(path.name), file_bees(library, links=(path.name,))
    append(path.rename(path.with_name("boat.md")), "More.\n")
    renamed = library.notes.get(note.id)
    assert (renamed.file, renamed.revision, renamed.deleted) == ("boat.md", 2, False)
    assert library.notes.backlinks(note.id) == [linking]


def test_a_renamed_file_without_an_id_is_known_by_its_text(library, path):
    own = path.with_name("own.md")
    own.write_text("Just text.")
    note = library.notes.get("own")
    own.rename(path.with_name("other.md"))
    assert library.notes.get(note.id).title == "other"


def test_a_copy_is_another_note(library, path):
    note = library.notes.get(path.name)
    shutil.copy(path, path.with_name("a copy.md"))
    assert len(library.notes.list()) == 2
    assert library.notes.get(note.id).file == path.name


def test_a_deleted_file_leaves_recall_and_can_be_restored(library, path):
    note = library.notes.get(path.name)
    library.memory.recall("ferry")
    path.unlink()
    assert "note" not in {hit.kind for hit in library.memory.recall("ferry")}
    assert path.stem not in read(path.with_name("index.md"))
    assert [gone.id for gone in library.notes.list(deleted=True)] == [note.id]
    library.notes.restore(note.title)
    assert "240 passengers" in read(path)


def test_restoring_never_overwrites_another_note(library, path):
    note = library.notes.get(path.name)
    path.unlink()
    other = library.notes.save(note.title, "Another.")
    assert library.notes.restore(note.id).file != other.file == path.name


def test_any_revision_can_be_restored_and_none_is_lost(library, path):
    extend(library)
    assert "crowns" not in library.notes.restore(path.name, 1).text
    assert "crowns" in library.notes.restore(path.name, 2).text
    with pytest.raises(UsageError, match="notes history"):
        library.notes.restore(path.name, 9)


def test_a_save_from_a_stale_editor_keeps_both_sides_each_time(library, path):
    buffer = read(path)
    extend(library)
    for line in ("\nMy first thought.\n", "\nMy second thought.\n"):
        buffer += line
        path.write_text(buffer, encoding="utf-8")
        library.notes.sync()
        assert read(path).count(line.strip()) == read(path).count("- A ticket costs") == 1


def test_colliding_edits_warn_and_both_are_kept(library):
    note = library.notes.save("Plan", "First.")
    library.notes.save("Plan", "Second.", note.id, note.revision)
    with pytest.raises(EditCollisionError) as collision:
        library.notes.save("Plan", "Third.", note.id, note.revision)
    assert library.notes.get(note.id) == collision.value.current
    assert library.notes.restore(note.id, collision.value.kept_as).text.endswith("Third.\n")


@pytest.mark.parametrize("head", ["---\ntags: [open\nzebra: : :\n---\n", "---\nzebra\n", "zebra\n"])
def test_broken_front_matter_loses_nothing(library, path, head):
    note = library.notes.get(path.name)
    path.write_text(head + note.text.split("---\n")[2], encoding="utf-8")
    assert extend(library).id == library.memory.recall("zebra")[0].id == note.id
    assert read(path).startswith(head)


def test_what_is_no_note_is_left_alone_and_said(library, path):
    path.with_name("README.md").write_text("About this folder.")
    path.with_name("huge.md").write_text("word " * 300_000)
    path.with_name("binary.md").write_bytes(bytes(range(256)) * 4)
    (path.parent / ".trash").mkdir()
    shutil.copy(path, path.parent / ".trash")
    assert len(library.notes.list()) == 1
    assert len(library.notes.problems()) == 2


def test_a_lost_archive_is_recovered_from_the_folder(library, workspace, path):
    note = extend(library)
    library.memory.recall("ferry")
    workspace.archive.unlink()
    [hit] = library.memory.recall("boat capacity")
    assert (hit.id, hit.source) == (note.id, "https://example.org/ferry")
    assert file_ferry(library, run="later") is None


def test_a_kill_between_the_file_and_the_archive_duplicates_nothing(library, workspace):
    kill = "type(library.notes.store).record = lambda *_: os._exit(9); file_ferry(library)"
    in_another_process(workspace, kill, check=False)
    file_ferry(library)
    [note] = library.notes.filed_by("first")
    assert library.notes.list() == [note]
    assert library.notes.gist(note) == ("The ferry takes 240 passengers.",)


def test_a_note_that_can_no_longer_be_read_is_not_written_over(library, path):
    append(path, "word " * 300_000)
    before = path.read_bytes()
    assert extend(library).file != path.name
    assert path.read_bytes() == before


def test_an_empty_file_is_a_note(library, path):
    path.with_name("Untitled.md").touch()
    assert library.notes.get("untitled").text == ""


def test_an_archive_that_another_process_made_anew_is_followed(library, workspace, path):
    for database in workspace.notes.glob("archive.db*"):
        database.unlink()
    run = in_another_process(workspace, "print(library.runs.create('a', 'b', None).id)").strip()
    assert library.runs.get(run).topic == "b"


@pytest.mark.parametrize("is_added_to_ours", [False, True])
def test_the_users_words_in_the_index_become_a_note(library, path, is_added_to_ours):
    index = path.with_name("index.md")
    own = read(index) * is_added_to_ours + "My map of the vault.\n"
    index.write_text(own, encoding="utf-8")
    file_bees(library)
    assert library.notes.get("my-index").text == read(path.with_name("my-index.md")) == own
    assert "[[tarn-bees" in read(index)


def test_tags_from_both_sides_are_merged_into_one_field(library, path):
    stale = read(path).replace("tags: [transport]", "tags:\n  - transport\n  - mine")
    fares = claim("A ticket costs 12 crowns.", "E2")
    file(library, "The Marlow ferry", fares, run="2", tags=("fares",))
    path.write_text(stale, encoding="utf-8")
    note = library.notes.get(path.stem)
    assert note.tags == ("transport", "mine", "fares")
    assert note.text.count("tags:") == 1 and "12 crowns" in note.text


def test_a_save_in_the_midst_of_filing_survives(library, path, monkeypatch):
    write = library.notes.mirror.write

    def save_first(*arguments):
        append(path, "\nSaved just now.\n")
        return write(*arguments)

    monkeypatch.setattr(library.notes.mirror, "write", save_first)
    extend(library)
    assert "Saved just now." in read(path) and "12 crowns" in read(path)


@pytest.fixture
def own(library, workspace):
    """A note of the user's, which has no `quoth-revision`, and two runs that may extend it."""
    for name in ("first", "2"):
        run = library.runs.create("research", "ferries", {"my_files": True})
        library.archive.change("UPDATE runs SET id = ? WHERE id = ?", name, run.id)
    library.notes.sync()
    (path := workspace.notes / "own.md").write_text("# The Marlow ferry\n\nMine.\n")
    return path


def test_a_stale_save_of_a_note_without_a_revision_keeps_both_sides(library, own):
    file_ferry(library)
    buffer = read(own)
    extend(library)
    for line in ("\nMy first thought.\n", "\nMy second thought.\n"):
        buffer += line
        own.write_text(buffer, encoding="utf-8")
        library.notes.sync()
        for words in (line.strip(), "- A ticket costs", "- The ferry takes", "**Used in reports"):
            assert read(own).count(words) == 1


@pytest.mark.parametrize("is_marked", [False, True])
def test_an_addition_that_the_user_deletes_stays_deleted(library, own, is_marked):
    file_ferry(library)
    if is_marked:
        library.notes.mark("https://example.org/ferry", lambda _: True, "withdrawn")
        assert "- The ferry takes 240 passengers. *(withdrawn)*\n  > " in read(own)
    own.write_text(text := re.sub(r".*240.*\n", "", read(own)), encoding="utf-8")
    assert library.notes.get("own").text == text
