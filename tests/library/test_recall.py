import shutil
from contextlib import closing
from datetime import timedelta

import pytest

from quoth.errors import QuothError, UsageError
from quoth.library import Library
from quoth.library.memory.entries import Priority
from quoth.records import now
from quoth.settings.memory import MemorySettings
from quoth.text.terms import words
from tests.library.samples import (
    BEES,
    FARES,
    FERRY,
    file_bees,
    file_ferry,
    in_another_process,
    page,
)

INSECTS = "where do insects hibernate"


def texts(found):
    return [each.text for each in found]


@pytest.mark.parametrize("query", ["insects hibernating inside trees", "蜜蜂在哪里过冬"])
def test_a_note_is_found_by_a_query_that_shares_no_word_with_it(library, query):
    file_ferry(library)
    note = library.notes.save("Tarn bees", BEES)
    assert not set(words(query)) & set(words(note.text))
    assert library.memory.recall(query)[0].id == note.id


@pytest.mark.parametrize("query", ['"honey', "honey OR", "NEAR(honey*)", "-honey:c++?", "蜂蜜"])
def test_a_query_is_plain_text(library, query):
    library.snapshots.put(page(FERRY, f"{BEES}这种蜂蜜很苦。"))
    assert "honey" in library.memory.recall(query)[0].text


@pytest.mark.parametrize(("query", "limit"), [(" ", 5), ("a" * 10_001, 5), ("a", 0), ("a", 201)])
def test_a_query_past_the_limits_is_refused(library, query, limit):
    with pytest.raises(UsageError):
        library.memory.recall(query, limit)


def test_an_unrelated_query_finds_nothing(library):
    file_ferry(library)
    assert library.memory.recall("quantum chromodynamics") == []


def test_recall_filters_by_tag_date_and_source(library):
    bees, _ = file_bees(library), file_ferry(library)
    old = page("Ferry bees.", url="file:///old%20files/a.md", retrieved=now() - timedelta(days=9))
    library.memory.add(old)

    def sources(**filters):
        return {hit.source for hit in library.memory.recall("ferry bees", **filters)}

    assert [hit.id for hit in library.memory.recall("ferry bees", tag="Nature")] == [bees.id]
    assert sources(source="EXAMPLE.net") == {"https://example.net/bees"}
    assert (
        sources(source="old files") == sources() - sources(since=now().date()) == {old.source.url}
    )


def test_a_run_finds_passages_that_were_stored_but_never_cited(library):
    stored = library.snapshots.put(page(FERRY, FARES))
    [found] = library.memory.passages("children's tickets", 5, private=False)
    assert stored.text[found.start : found.end] == found.text == FARES
    assert found.source == stored.source


def test_only_the_newest_version_is_recalled_and_unchanged_text_keeps_its_vector(library):
    library.memory.add(page(FERRY, FARES))
    library.memory.catch_up(everything=True)
    newer = library.snapshots.put(page(FERRY, FARES.replace("12", "15")))
    found = library.memory.passages("ferry ticket", 5, private=False)
    assert {passage.source.id for passage in found} == {newer.source.id}
    assert FARES not in texts(found)
    assert library.memory.vectors.waiting(Priority.STORED) == 1


def test_runs_get_no_private_stale_or_homemade_text(library, workspace):
    library.notes.save("Honey", BEES)
    library.memory.add(page(BEES, url=(workspace.reports / "bees.md").as_uri()))
    library.memory.add(page(BEES, url="file:///diary.md", private=True))
    assert library.memory.passages("honey", 5, private=False) == []
    assert library.memory.passages("honey", 5, private=True, retrieved_after=now()) == []
    [found] = library.memory.passages("honey", 5, private=True)
    assert found.source.url == "file:///diary.md"


def test_a_document_that_the_user_added_is_embedded_unasked(library):
    library.memory.add(page(BEES, url="https://example.net/bees"))
    added = library.snapshots.put(page(FERRY, FARES))
    library.memory.favour([added.source.id])
    assert library.memory.catch_up(seconds=0) == 2


def test_useful_passages_are_embedded_before_the_rest(library):
    library.snapshots.put(page(FERRY, BEES, FARES))
    library.memory.remember(library.memory.passages("honey", 1, private=False))
    assert library.memory.catch_up(seconds=0) == 1
    assert library.memory.catch_up() == 0
    assert library.memory.vectors.waiting(Priority.STORED) == 2
    assert texts(library.memory.passages(INSECTS, 1, private=False)) == [BEES]


def test_without_the_model_recall_goes_by_keyword_and_says_so(library, workspace, tmp_path):
    note = file_bees(library)
    library.memory.catch_up()
    with closing(Library(workspace, MemorySettings(embedding_model=str(tmp_path)))) as broken:
        assert note.id in {hit.id for hit in broken.memory.recall("oaks")}
        assert "keyword only" in broken.memory.notice
        with pytest.raises(QuothError, match="keyword only"):
            broken.memory.catch_up(everything=True)
    assert library.memory.vectors.waiting(Priority.USEFUL) == 0


def test_another_models_vectors_are_made_again(library):
    note = library.notes.save("Tarn bees", BEES)
    library.memory.catch_up()
    library.archive.set_fact("embedding model", "another (8)")
    library.archive.change("UPDATE vectors SET vector = zeroblob(32)")
    assert library.memory.recall(INSECTS)[0].id == note.id
    assert library.memory.notice is None


def lose_the_folder(memory):
    shutil.rmtree(memory)


def leave_a_write_unfinished(memory):
    (memory / "state.json").unlink()
    next(memory.rglob("chroma.sqlite3")).write_text("half written")


def cut_a_file_short(memory):
    next(memory.rglob("header.bin")).write_bytes(b"")


def damage_the_catalogue(memory):
    next(memory.rglob("chroma.sqlite3")).write_text("not a database " * 100)


@pytest.mark.parametrize(
    "mishap", [lose_the_folder, leave_a_write_unfinished, cut_a_file_short, damage_the_catalogue]
)
def test_the_index_is_rebuilt_after_a_mishap(library, workspace, mishap):
    note = library.notes.save("Tarn bees", BEES)
    library.memory.recall("bees")
    library.close()
    mishap(workspace.memory)
    for _ in range(2):
        assert library.memory.recall(INSECTS)[0].id == note.id
    assert (workspace.memory / "state.json").exists()


def test_an_open_client_sees_what_another_process_has_indexed(library, workspace):
    file_ferry(library)
    library.memory.recall("ferry")
    work = "print(library.notes.save('Tarn bees', BEES).id); library.memory.catch_up()"
    note_id = in_another_process(workspace, work).strip()
    assert library.memory.recall(INSECTS)[0].id == note_id


def test_a_dotenv_that_chroma_cannot_read_does_not_stop_recall(library, workspace):
    note = library.notes.save("Tarn bees", BEES)
    (workspace.root / ".env").write_text("QUOTH_MODEL=none\n", encoding="utf-16")
    work = f"os.chdir(sys.argv[1]); print(library.memory.recall({INSECTS!r})[0].id)"
    assert in_another_process(workspace, f"library.memory; {work}").strip() == note.id


def test_other_words_for_the_same_thing_are_not_crowded_out_by_one_rare_word(library):
    for number in range(40):
        lines = f"Cleanup mode {number} strips blank lines from a commit message."
        library.snapshots.put(page(lines, url=f"https://example.org/{number}"))
    note = library.notes.save("Vacuuming", "VACUUM removes dead rows, so that tables stop growing.")
    library.notes.save("Uses", "A database keeps records.")
    assert note.id in [hit.id for hit in library.memory.recall("database table bloat cleanup", 2)]


def test_a_query_that_shares_one_word_finds_nothing(library):
    library.snapshots.put(page("The recipe for a good backup is to test it every month."))
    assert library.memory.recall("banana bread recipe") == []


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("窑炉冷却", "窯爐冷卻需要一整天。"),
        ("Kündigungen", "Die Kündigung bedarf der Schriftform, und sie muss begründet werden."),
    ],
)
def test_words_are_found_in_another_script_or_form(library, query, text):
    stored = library.snapshots.put(page(text))
    assert library.memory.documents(query, [stored.source.id]) == [stored.source.id]
