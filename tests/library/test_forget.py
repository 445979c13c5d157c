import json
import zipfile

import pytest

from quoth.errors import ConflictError, NotFoundError
from quoth.handoffs import Result
from quoth.library.forgetting.traces import GAP
from quoth.records import now
from quoth.records.documents import Evidence
from quoth.records.steps import Step
from quoth.retrieval.passages import cut
from tests.library.samples import (
    BEES,
    FARES,
    FERRY,
    claim,
    file,
    file_bees,
    file_ferry,
    in_another_process,
    page,
)

SECRET = "The zanzibarine vault opens with the word xylophonics."


def files_holding(workspace, *texts):
    files = (path for path in workspace.root.rglob("*") if path.is_file())
    return [path for path in files if any(text.encode() in path.read_bytes() for text in texts)]


async def run_with_steps(library, *outputs):
    run = library.runs.create("research", "a topic", None).id
    for n, output in enumerate(outputs):
        step = Step(key=str(n), role="editor", kind="tool", name="a", output=output, started=now())
        await library.runs.journal(run).put(step)
    return run


async def test_a_forgotten_note_leaves_no_byte_behind(library, workspace):
    kept = file_bees(library)
    note = library.notes.save("Zanzibarine", SECRET)
    library.notes.save("Zanzibarine", "Moved elsewhere.", note.id)
    run = await run_with_steps(library, {"seen": SECRET}, "Reworded: xylophonics opens it.")
    other = await run_with_steps(library, "Nothing to do with it.")
    library.memory.recall("vault")
    library.forget(note.id)
    assert files_holding(workspace, "anzibarin", "xylophon", note.id) == []
    assert [step.output for step in library.runs.steps(run)] == [None, None]
    assert await library.runs.journal(run).get("0") is None
    assert library.runs.steps(other)[0].output == "Nothing to do with it."
    assert library.memory.recall("insects hibernating", tag="nature")[0].id == kept.id
    with pytest.raises(NotFoundError):
        library.notes.restore(note.id)


def test_forgetting_a_note_lists_what_still_holds_its_words(library, workspace):
    note = file_ferry(library)
    workspace.reports.mkdir()
    (workspace.reports / "ferry.md").write_text(f"[^1]: {FERRY}")
    (workspace.reports / "bees.md").write_text(BEES)
    (earlier := workspace.reports / "earlier/ferry-1.md").parent.mkdir()
    earlier.write_text(FERRY)
    forgotten = library.forget(note.title)
    assert forgotten.reports == (earlier, workspace.reports / "ferry.md")
    assert forgotten.sources == ("https://example.org/ferry",)


@pytest.mark.parametrize("way", ["id", "hit", "url", "file", "folder"])
async def test_a_forgotten_source_leaves_its_notes_and_their_past(
    library, workspace, tmp_path, way
):
    path = tmp_path / "my files" / "vault (1).md"
    library.snapshots.put(page(f"Once: {SECRET}", url=path.as_uri(), private=True))
    secret = page(SECRET, url=path.as_uri(), private=True)
    note = file_ferry(library)
    file(library, note.title, claim("Say xylophonics at the vault."), snapshot=secret, run="2")
    run = await run_with_steps(library, secret.model_dump(mode="json"))
    library.runs.update(Result(run=run, status="complete", answer=SECRET))
    hit = next(hit for hit in library.memory.recall("zanzibarine") if hit.kind == "evidence")
    names = {"id": secret.source.id, "hit": hit.id, "url": path.as_uri(), "file": path}
    forgotten = library.forget(str(names.get(way, path.parent)))
    assert forgotten.notes == (library.notes.path(note),)
    assert files_holding(workspace, "anzibarin", "xylophon") == []
    assert library.notes.gist(library.notes.get(note.id)) == ("The ferry takes 240 passengers.",)


@pytest.mark.parametrize("name", ["", " ", "%", "https://example.org", "ferry"])
def test_nothing_is_forgotten_on_a_guess(library, name):
    file_ferry(library)
    with pytest.raises(NotFoundError):
        library.forget(name)


def test_a_note_is_forgotten_by_its_path_whatever_its_suffix(library, workspace):
    file_ferry(library)
    (path := workspace.notes / "Vault.markdown").write_text(SECRET)
    library.forget(str(path))
    assert files_holding(workspace, "anzibarin") == []


def test_a_note_that_held_only_the_source_goes_with_it(library, workspace):
    kept, secret = file_bees(library), page(SECRET)
    said = claim("Say xylophonics at the vault.")
    file(library, "Zanzibarine", said, snapshot=secret, tags=("quaggas",), run="2")
    library.memory.recall("vault")
    forgotten = library.forget(secret.source.url)
    assert "the note “Zanzibarine”" in forgotten.what and forgotten.notes == ()
    assert files_holding(workspace, "anzibarin", "quagga") == []
    assert library.notes.list() == [kept]


@pytest.mark.parametrize("edit", ["My remark.\n\n- The", "tags: [mine, "])
def test_an_emptied_note_stays_if_the_user_added_to_it(library, edit):
    path = library.notes.path(file_ferry(library))
    old = "tags: [" if edit.startswith("tags") else "- The"
    path.write_text(path.read_text("utf-8").replace(old, edit, 1), "utf-8")
    assert library.forget("https://example.org/ferry").notes == (path,)
    assert edit.split("\n")[0] in path.read_text("utf-8")


VAULT = "file:///home/ada/vault.md"
CLAIM = "Say xylophonics at the vault."


def with_secret(library, said=CLAIM):
    """Return the file of a note on the ferry, which also has a statement from the vault's page."""
    note = file_ferry(library)
    secret = page(SECRET, url=VAULT, title="Vault", private=True)
    file(library, note.title, claim(said), snapshot=secret, run="2")
    return library.notes.path(note)


def edit(library, path, old, new, **encoding):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), **{"encoding": "utf-8", **encoding})
    library.notes.sync()


def test_a_table_or_a_field_that_is_added_later_is_swept(library, workspace):
    secret = library.snapshots.put(page(SECRET, "金库的口令是木琴三号。", url=VAULT))
    rows = [SECRET.upper(), json.dumps({"a": ["金库的口令是木琴三号。"]}), secret.source.id, VAULT]
    kept = [f"{VAULT}.old", "The vault opens at nine."]
    library.archive.change("CREATE TABLE later (n PRIMARY KEY, x) WITHOUT ROWID")
    library.archive.change("CREATE VIRTUAL TABLE later_words USING fts5 (x)")
    for n, value in enumerate([*rows, SECRET.encode(), *kept]):
        library.archive.change("INSERT INTO later VALUES (?, ?)", n, value)
    library.archive.change("INSERT INTO later_words VALUES (?)", SECRET)
    run = library.runs.create("ask", f"Is this so? {SECRET}", {"new": [{"field": SECRET}]})
    library.forget(VAULT)
    assert library.archive.column("SELECT x FROM later") == kept
    assert library.runs.get(run.id).topic == f"Is this so? {GAP}"
    assert files_holding(workspace, "anzibarin", "ANZIBARIN", "xylophon") == []


def test_an_answer_keeps_only_the_sentences_that_rest_on_other_sources(library, workspace):
    pages = map(library.snapshots.put, (page(FERRY), page(SECRET, url=VAULT)))
    evidence = [Evidence(id=f"E{n}", passage=cut(each)[0]) for n, each in enumerate(pages, 1)]
    said = (claim("It takes 240."), claim("Try xylophonics.", "E1 E2"), claim("Xylophonics!", ""))
    run, flow = (library.runs.create(kind, "Ferry?", None).id for kind in ("ask", "flow"))
    library.runs.update(Result(run=run, status="complete", sentences=said, evidence=evidence))
    outputs = {"ask": {"run": run}, "summary": "In short: xylophonics."}
    library.runs.update(Result(run=flow, status="complete", outputs=outputs))
    library.forget(VAULT)
    result = library.runs.get(run).result
    assert (result.sentences, result.evidence) == (said[:1], tuple(evidence[:1]))
    assert result.answer == "It takes 240."
    assert files_holding(workspace, "anzibarin", "ylophon") == []


@pytest.mark.parametrize(
    ("old", "new", "left", "is_shortened"),
    [
        (
            "\n\n**Used",
            "\n  - Ask Bo of the vault.\n\n**Used",
            "- […]\n  - Ask Bo of the vault.",
            0,
        ),
        ("\n\n**Used", "\n\n    1. 👍\n\n**Used", "- […]\n\n    1. 👍", 0),
        ("\n\n**Used", "\n  > I doubt it.\n\n**Used", "- […]\n  > I doubt it.", 0),
        ("\n\n**Used", " Ask Bo!\n\n**Used", "- […]\n  > […] Ask Bo!", 1),
        (CLAIM, f"{CLAIM} I doubt it.", "- […] I doubt it.", 1),
        (CLAIM, "Say xylophonics loudly at the vault.", "- […] loudly […]", 1),
        ("vault opens", "vault (in Leeds) opens", "- […]\n  > […] (in Leeds) […]", 1),
        ("> “The zanzibarine vault", "> Bo says: “…", "- […]\n  > Bo says: […]", 1),
        ("\n\n**Used", f"\n\nBo. {SECRET} Odd.\n\n**Used", "Bo. […] Odd.", 1),
        ("\n\n**Used", '\n\nBo: "with the word xylophonics"?\n\n**Used', "Bo: […]?", 1),
        ("\n\n**Used", f"\n\nBo: {SECRET[:22]}\n{SECRET[22:]}\n\n**Used", "Bo: […]", 1),
    ],
)
def test_the_quote_goes_and_the_users_words_stay(library, workspace, old, new, left, is_shortened):
    path = with_secret(library)
    edit(library, path, old, new)
    edit(library, path, "# The Marlow ferry\n", "# The Marlow ferry\n\nLater.\n")
    forgotten = library.forget(VAULT)
    assert (forgotten.notes, forgotten.shortened) == ((path,), (path,) * is_shortened)
    assert f"\n\n{left}\n\n**Used" in path.read_text("utf-8")
    assert [left in old.text for old in library.notes.history(path.name)] == [0, 0, 1, 1, 1]
    assert files_holding(workspace, "anzibarin", "xylophon") == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_that_holds_however_the_note_was_saved(library, workspace, encoding, newline):
    path, own = with_secret(library), "  - Demandé à Zoé, déjà.\n"
    edit(library, path, "\n**Used", f"{own}\n**Used", encoding=encoding, newline=newline)
    library.forget(VAULT)
    assert own in path.read_text("utf-8")
    assert files_holding(workspace, "anzibarin", "xylophon") == []


def test_the_users_words_stay_in_a_note_that_outlived_the_archive(library, workspace):
    path = with_secret(library)
    edit(library, path, CLAIM, f"{CLAIM} I doubt it.\n  - Ask Bo.")
    library.close()
    workspace.archive.unlink()
    library.forget(VAULT)
    assert "- […] I doubt it.\n  - Ask Bo.\n" in path.read_text("utf-8")
    assert files_holding(workspace, "anzibarin", "xylophon") == []


def test_words_that_the_user_only_shares_with_a_source_are_theirs(library):
    draft = library.notes.save("Draft", FARES)
    library.snapshots.put(page("The Marlow ferry timetable", "The ferry is safe.", FARES))
    own = library.notes.save("Own", "See The Marlow ferry timetable. I doubt the ferry is safe.")
    forgotten = library.forget("https://example.org/ferry")
    assert library.notes.list() == [own, draft]
    assert library.notes.path(draft) in forgotten.files


def test_forgetting_a_copy_of_a_note_or_a_source_leaves_the_other(library):
    note = file_ferry(library)
    library.snapshots.put(page(FERRY, FARES, url=VAULT))
    own, copy = (library.notes.save(title, SECRET) for title in ("Own", "Copy"))
    assert library.forget(copy.id).files == (library.notes.path(own),)
    assert library.forget(VAULT).sources == ("https://example.org/ferry",)
    assert library.notes.list() == [own, note]


def test_a_title_that_tells_the_secret_goes_and_so_do_links_to_it(library, workspace):
    secret = page(SECRET, url=VAULT, private=True)
    note = file(library, "Zanzibarine plans", claim(CLAIM), snapshot=secret, tags=("xylophonics",))
    run = library.runs.create("research", "bees", {"my_files": True}).id
    bees = file_bees(library, links=(note.title,), run=run)
    assert "[[zanzibarine-plans|" in bees.text
    edit(library, library.notes.path(note), "\n\n**Used", "\n  - Ask Bo.\n\n**Used")
    [path] = library.forget(VAULT).notes
    assert path.name == "plans.md" and "Ask Bo." in path.read_text("utf-8")
    assert library.notes.get(note.id).title == f"{GAP} plans"
    assert files_holding(workspace, "anzibarin", "xylophon") == []


def test_every_file_that_still_holds_it_is_listed(library, workspace, tmp_path):
    library.backup()
    with_secret(library)
    backups = (library.backup(tmp_path / "elsewhere.zip"), library.backup())
    (workspace.reports / "earlier").mkdir(parents=True)
    (earlier := workspace.reports / "earlier/a-1.md").write_text(SECRET, "utf-16")
    (report := workspace.reports / "a.md").write_text("The secret was cut from this one.")
    (web := report.with_suffix(".html")).write_text(SECRET.replace("opens", "<b>opens</b>"))
    with zipfile.ZipFile(word := report.with_suffix(".docx"), "w", zipfile.ZIP_DEFLATED) as zip_:
        zip_.writestr("word/document.xml", f"<w:t>{SECRET}</w:t>")
    (trash := workspace.notes / ".old.md").write_text(SECRET)
    forgotten = library.forget(VAULT)
    assert forgotten.reports == (report, earlier)
    assert forgotten.backups == backups
    assert forgotten.files == (trash, word, web)
    trash.unlink()
    with zipfile.ZipFile(library.backup()) as later:
        held = [name for name in later.namelist() if b"xylophon" in later.read(name)]
    assert held == ["reports/a.html"]


@pytest.mark.parametrize("killed_in", ["restore(Path(backup))", "backup(Path(backup + '2'))"])
def test_what_a_killed_restore_or_backup_left_goes_too(library, workspace, tmp_path, killed_in):
    with_secret(library)
    backup = library.backup(tmp_path / "kept.zip")
    kill = "from quoth.library.backups import Backups; Backups.files = lambda _: os._exit(9)"
    code = f"{kill}\nbackup = {str(backup)!r}\nlibrary.{killed_in}"
    in_another_process(workspace, code, check=False)
    staged = (it for it in files_holding(workspace, "xylophon") if workspace.state in it.parents)
    assert [*staged, *tmp_path.rglob("*.part")]
    library.forget(VAULT)
    assert files_holding(workspace, "anzibarin", "xylophon") == []
    assert list(tmp_path.rglob("*.part")) == []


def test_a_killed_forget_is_finished_by_the_next(library, workspace):
    with_secret(library)
    code = f"library.archive.scrub = lambda: os._exit(9); library.forget({VAULT!r})"
    in_another_process(workspace, code, check=False)
    with pytest.raises(NotFoundError):
        library.forget(VAULT)
    assert files_holding(workspace, "anzibarin", "xylophon") == []


async def test_nothing_is_forgotten_under_a_run_that_would_store_it_again(library):
    path = with_secret(library)
    run = await run_with_steps(library, SECRET)
    with library.runs.own(run), pytest.raises(ConflictError, match=run):
        library.forget(VAULT)
    assert SECRET in path.read_text("utf-8") and library.snapshots.latest(VAULT)
