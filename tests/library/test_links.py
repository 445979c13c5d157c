"""Which note a link leads to, through renames, and what Obsidian's front matter holds."""

from urllib.parse import quote

import pytest

from quoth.files import write_atomically
from quoth.library.notes.folder import stamp_of
from quoth.library.notes.page import NotePage
from quoth.web.pages.note_text import note_html


def titles(notes):
    return [note.title for note in notes]


def test_links_follow_a_renamed_note_even_if_another_takes_its_title(library, workspace):
    notes = library.notes
    old = notes.save("Roof repair", "Slates.")
    written = "[[Roof repair]], [[roof-repair|Roof repair]], [[Roof repair#Cost|the cost]]"
    plan = notes.save("Plan", f"{written} and `[[Roof repair]]`.\n\n| [[Roof repair]] |")

    notes.save("Roof, 2026", "Slates.", old.id)
    new = notes.save("Roof repair", "Next year's.")

    assert notes.get(plan.id).text.endswith(
        "[[roof-repair|Roof, 2026]], [[roof-repair|Roof, 2026]], [[roof-repair#Cost|the cost]] "
        "and `[[Roof repair]]`.\n\n| [[roof-repair\\|Roof, 2026]] |\n"
    )
    assert (titles(notes.backlinks(old.id)), notes.backlinks(new.id)) == (["Plan"], [])
    assert (notes.linked("roof-repair").id, notes.linked("Roof repair").id) == (old.id, new.id)


def test_a_link_outlives_a_title_that_was_changed_in_another_editor(library, workspace):
    write_atomically(workspace.notes / "a.md", "# First name\n")
    library.notes.save("Plan", "See [[First name]].")
    write_atomically(workspace.notes / "a.md", "# Second name\n")

    assert library.notes.linked("First name").title == "Second name"
    assert titles(library.notes.backlinks("Second name")) == ["Plan"]


def test_a_link_leads_to_one_note_and_a_file_outranks_a_title(library):
    first = library.notes.save("Fares", "Old.")
    library.notes.save("Fares", "New.")
    plan = library.notes.save("Plan", "See [[fares]].")

    assert library.notes.linked("fares").id == first.id
    assert library.notes.graph().links == ((plan.id, first.id),)


@pytest.mark.parametrize("small", [0, 500])
def test_a_file_added_from_outside_shows_in_backlinks_at_once(
    library, workspace, monkeypatch, small
):
    monkeypatch.setattr("quoth.library.notes.mirror._SMALL_NOTEBOOK", small)
    note = library.notes.save("Fares", "Old.")
    assert library.notes.backlinks(note.id) == []
    library.archive.change("UPDATE note_files SET stamp = ?", stamp_of(library.notes.path(note)))
    write_atomically(workspace.notes / "outside.md", "See [[Fares]].")
    assert titles(library.notes.backlinks(note.id)) == ["outside"]


@pytest.mark.parametrize(
    ("target", "title"),
    [("C# tips", "C# tips"), ("C# tips#Async", "C# tips"), ("C#Pointers", "C"), ("Bug #12",) * 2],
)
def test_a_hash_begins_a_heading_only_where_it_can(library, target, title):
    for each in ("C", "C# tips", "Bug", "Bug #12"):
        library.notes.save(each, "Text.")
    note = library.notes.save("Plan", f"See [[{target}]].")

    assert library.notes.linked(target).title == title
    assert titles(library.notes.backlinks(library.notes.linked(target).id)) == ["Plan"]
    assert f'href="/link?to={quote(target, safe="")}"' in note_html(note.text)


@pytest.mark.parametrize(
    "field",
    ["tags: [work, #home]", "tags: #work #home", "tags:\n  - #work\n  - home", "tags: [work, home"],
)
def test_a_hash_or_a_broken_field_loses_no_tag_and_no_other_field(field):
    page = NotePage(f"---\nid: abc\n{field}\ntitle: Roof: a plan\n---\nText.\n")
    assert (page.id, page.tags, page.title) == ("abc", ["work", "home"], "Roof: a plan")
    assert page.with_tags(["new"]).tags == ["work", "home", "new"]


def test_properties_and_aliases_are_searched(library, workspace):
    head = "owner: [[Tom Reed]]\nstatus: cancelled\naliases:\n  - Project Kestrel\n"
    write_atomically(workspace.notes / "roof.md", f"---\n{head}---\nThe slates have slipped.\n")
    library.notes.save("Boiler", "It is old.")

    by_owner, by_alias = (library.memory.recall(each)[0] for each in ("Tom Reed", "Kestrel"))

    assert (by_owner.title, by_owner.text) == ("roof", "owner: Tom Reed; status: cancelled")
    assert by_alias.id == by_owner.id


def test_the_app_opens_a_cited_file_at_its_quote_and_shows_no_path():
    html = note_html("- “Rent is due.” — [Lease, p. 2](file:///srv/secret/lease.pdf), 2027-01-03")
    assert html.striptags() == "“Rent is due.” — Lease, p. 2, 2027-01-03"
    assert 'href="/source?url=file' in html and "quote=Rent+is+due." in html
