import pytest

from quoth.document.sentence import Verdict
from quoth.handoffs import Result
from quoth.records import now
from tests.library.samples import BEES, FARES, claim, file, file_bees, file_ferry, page

TICKET = claim("Going there and back costs 12 crowns for a ticket.", "E2")


def test_a_note_gives_each_statement_its_quote_source_and_date(library):
    file_bees(library)
    note = file_ferry(library, links=("Tarn bees", "No such note"))
    today = now().date()
    assert library.notes.path(note).read_text(encoding="utf-8") == (
        f"---\nid: {note.id}\naliases: [The Marlow ferry]\ntags: [transport]\n"
        f"created: {today}\nquoth-revision: 1\n---\n\n# The Marlow ferry\n\n"
        "- The ferry takes 240 passengers.\n"
        "  > “The Marlow ferry carries 240 passengers.” — "
        f"[Ferry guide · example.org › Part 1](https://example.org/ferry), {today}\n\n"
        "**Related notes:** [[tarn-bees|Tarn bees]]\n\n"
        "**Used in reports:** [[../reports/report-first|report-first]]\n"
    )


def test_only_sourced_statements_are_kept_and_unconfirmed_ones_are_marked(library):
    note = file(
        library,
        "渡轮",
        claim("渡轮很快。", verdict=Verdict.UNCONFIRMED),
        claim("It sank.", verdict=Verdict.CONTRADICTED),
        claim("It is lovely.", kind="judgement"),
        claim("It flies.", "E9"),
        language="zh",
    )
    assert library.notes.gist(note) == ("渡轮很快。",)
    assert "渡轮很快。 *(未证实)*" in note.text
    assert not library.memory.recall("渡轮")[0].confirmed


def test_a_resumed_run_gets_its_note_again_and_changes_nothing(library):
    assert file_ferry(library) == file_ferry(library)
    assert len(library.notes.history("The Marlow ferry")) == 1


def test_a_fact_in_new_words_under_a_new_title_adds_nothing(library):
    note = file_ferry(library)
    again = claim("240 passengers fit on the Marlow ferry.")
    assert file(library, "Capacity at sea", again, run="second") is None
    assert library.notes.list() == library.notes.filed_by("second") == [note]


@pytest.mark.parametrize(
    ("title", "draft"),
    [
        ("Marlow Ferries!", {}),
        ("The Marlow ferry boat", {}),
        ("Fares", {"extends": "the marlow ferry"}),
    ],
)
def test_a_twin_is_extended(library, title, draft):
    note = file_ferry(library)
    extended = file(library, title, TICKET, run="second", tags=("fares",), **draft)
    assert (extended.id, extended.tags) == (note.id, ("transport", "fares"))
    assert library.notes.gist(extended) == ("The ferry takes 240 passengers.", TICKET.text)


def test_more_from_the_same_passage_joins_its_note(library):
    note = file_ferry(library)
    more = file(library, "Timetable", claim("It crosses in 35 minutes."), run="second")
    assert more.id == note.id


def test_a_repeated_topic_adds_no_note_whatever_it_finds(library):
    first, second = (library.runs.create("research", t, None).id for t in ("Marlow?", "marlow"))
    notes = file_ferry(library, run=first), file_bees(library, run=first)
    library.runs.update(Result(run=first, status="complete"))
    assert file(library, "Ferry fares", TICKET, run=second).id == notes[0].id


@pytest.mark.parametrize("titles", [("Engine 3.1", "Engine 3.2"), ("C", "C++"), ("A/B?", "index")])
def test_different_subjects_get_different_files(library, titles):
    one = file(library, titles[0], TICKET)
    other = file(library, titles[1], claim(BEES), snapshot=page(BEES), run="second")
    assert len({one.file, other.file, "index.md"}) == 3
    assert (one.title, other.title) == titles


def test_a_conflict_is_recorded_on_both_sides_and_overwrites_nothing(library):
    older = file(library, "Fares", TICKET)
    dearer = page(FARES.replace("12", "15"), url="https://example.com/news")
    said = claim("The ticket costs 15 crowns.")
    newer = file(library, "A price rise", said, snapshot=dearer, conflicts_with="Fares", run="2")
    assert "**Conflicts with:** [[fares|Fares]]" in newer.text
    text = library.notes.get(older.id).text
    assert "**Conflicts with:** [[a-price-rise|A price rise]]" in text
    assert TICKET.text in text


def test_a_statement_that_the_user_struck_out_stays_out(library):
    note = file_ferry(library)
    library.notes.path(note).write_text("# The Marlow ferry\n\nMy own words.\n")
    assert file_ferry(library, run="second") is None


def test_links_make_backlinks_and_a_graph(library):
    bees = file_bees(library)
    ferry = file_ferry(library, links=(bees.id,))
    assert library.notes.backlinks("Tarn bees") == [ferry]
    assert library.notes.graph().links == ((ferry.id, bees.id),)


def test_the_index_lists_notes_by_tag(library, workspace):
    bees = file_bees(library)
    library.notes.save("Loose <b>end</b>", "Text.")
    index = (workspace.notes / "index.md").read_text(encoding="utf-8")
    assert "## nature/insects\n\n- [[tarn-bees|Tarn bees]]\n\n## Untagged\n" in index
    assert "<b>" not in index
    assert library.notes.list("#Nature") == [bees]
    assert library.notes.tags() == {"nature/insects": 1}
