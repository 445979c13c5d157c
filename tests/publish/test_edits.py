"""A report that is written again keeps what the user did to it."""

import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.publish import publish, versions
from quoth.publish.edits import Edits, Written
from quoth.publish.edits.format_1 import FirstLayout
from quoth.publish.record import load_record

FIXTURES = Path(__file__).parents[1] / "fixtures"
FROM_0_1 = sorted(
    [*FIXTURES.glob("workspace-0.1/reports/*.md"), *FIXTURES.glob("reports-0.1/*.md")]
)

A, B, C = "The wall is long.[^1]", "It has 16 bulb turbines.[^2]", "Dunlin fell by a third.[^3]"
B2 = "It has 20 bulb turbines.[^2]"


def note(number, quote, day=1):
    return f"[^{number}]: “{quote}” — [Page](http://a.example/) · retrieved 2026-01-0{day}"


def text(*blocks, notes=("long wall", "16 turbines", "fewer dunlin"), day=1):
    listed = (note(number, quote, day) for number, quote in enumerate(notes, 1))
    byline = f"2026-01-0{day} · Sentences: {len(notes)} supported"
    return "\n\n".join(["# Title", byline, *blocks, "## Sources", *listed]) + "\n"


OLD = text("## Works", f"{A} {B}", "## Birds", C)
NEW = text(
    "## Works",
    f"{A} {B2}",
    "## Birds",
    C,
    notes=("long wall", "20 turbines", "fewer dunlin"),
    day=2,
)


def merge(file, new=NEW, written=None):
    return Edits(written or Written(markdown=OLD), file).merged_with(new, "**Changed:**")


def resolved(markdown):
    """Put each footnote's quote in the place of its number."""
    quotes = dict(re.findall(r"^\[\^(\w+)\]: “?([^”\n]*)", markdown, re.MULTILINE))
    body = re.sub(r"\n\n\[\^\w+\]:.*", "", markdown)
    return re.sub(r"\[\^(\w+)\]", lambda found: f"<{quotes[found[1]]}>", body)


@pytest.mark.parametrize(
    ("old", "edit"),
    [
        ("## Birds", "My  own\tline, *as typed*.  \nAnd one more\n\n## Birds"),
        (C, f"{C} I counted them myself."),
        (C, f"{C}\n- a point\n  - and a finer one"),
        (A, "The wall is very long, as I saw.[^1]"),
        (A, "The wall\nis long.[^1]"),
        (A, f"~~{A}~~"),
        (f"{A} ", ""),
        (f"\n\n## Birds\n\n{C}", ""),
        ("## Works", "## How it works"),
        (" supported", " supported, and read by Ann"),
        (" supported", " supported\nRead by Ann"),
        ("# Title", "---\ntags: [tides]\n---\n# Title"),
        (C, f"{C}\n\n```\nx = 1\n\n\n  y = 2\n```"),
    ],
)
def test_an_edit_and_an_update_are_both_made(old, edit):
    merged = merge(OLD.replace(old, edit))
    assert resolved(merged.markdown) == resolved(NEW.replace(old, edit))
    assert merged.collisions == ()


def test_where_they_collide_both_are_shown_each_with_its_own_quote():
    merged = merge(OLD.replace("It has 16", "It has a mere 16"))

    assert (
        "It has a mere 16 bulb turbines.<16 turbines> "
        "**Changed:** It has 20 bulb turbines.<20 turbines>"
    ) in resolved(merged.markdown)
    assert merged.collisions == ("It has a mere 16 bulb turbines.[^2]",)
    again = merge(
        merged.markdown, NEW.replace("has 20", "has 24").replace("“20", "“24"), merged.written
    )
    assert resolved(again.markdown) == resolved(merged.markdown).replace(
        "has 20", "has 24"
    ).replace("<20", "<24")


def test_a_struck_sentence_stays_struck_when_it_changes_goes_and_comes_back():
    file, written = OLD.replace(f" {B}", ""), None
    without = text(
        "## Works", A, "## Birds", C.replace("3", "2"), notes=("long wall", "fewer dunlin")
    )
    for new in (NEW, without, NEW, OLD):
        merged = merge(file, new, written)
        file, written = merged.markdown, merged.written
        assert "bulb" not in file and "20 turbines" not in file


def test_a_sentence_that_the_user_moved_is_updated_where_it_now_stands():
    merged = merge(OLD.replace(f" {B}", "").replace(C, f"{C} {B}"))
    assert resolved(merged.markdown) == resolved(NEW.replace(f" {B2}", "").replace(C, f"{C} {B2}"))


def test_the_users_citations_keep_their_numbers_and_their_footnotes():
    own = "Birds matter most.[^3] So says my aunt.[^4]"
    file = OLD.replace(C, f"{C}\n\n{own}") + "\n[^4]: By telephone.\n"
    new = text(
        "## Works", "Seals are back.[^1] The wall is long.[^2]", notes=("seals", "long wall")
    )

    merged = merge(file, new).markdown

    assert own in merged and "Dunlin" not in merged and "16 turbines" not in merged
    assert "Birds matter most.<fewer dunlin> So says my aunt.<By telephone.>" in resolved(merged)
    assert "Seals are back.<seals> The wall is long.<long wall>" in resolved(merged)


def test_footnotes_that_the_user_renumbered_stay_right():
    swapped = OLD.replace("^1", "^x").replace("^2", "^1").replace("^x", "^2")
    assert resolved(merge(swapped).markdown) == resolved(NEW)


def test_what_was_cut_from_a_footnote_stays_cut():
    merged = merge(OLD.replace("“long wall”", "“wall”"))
    assert "long wall" not in merged.markdown and note(1, "wall", day=2) in merged.markdown


def table(*rows):
    lines = [f"| {row.replace(',', ' | ')} |" for row in rows]
    return "\n".join([lines[0], "|" + " --- |" * (rows[0].count(",") + 1), *lines[1:]])


BIRDS = ("Bird,Count,Site", "Dunlin,12[^1],mud", "Duck,not found,pool")
MORE = ("Bird,Count,Site,Food", "Dunlin,12[^1],mud,worms[^2]", "Duck,not found,reeds,weed")
SWAN = "Swan,2,lake,grass"


@pytest.mark.parametrize(
    ("edited", "merged"),
    [
        (
            ("Bird,Count,Site", "Dunlin,12[^1],mud", "Duck,5 by my count,pool"),
            (*MORE[:2], "Duck,5 by my count,reeds,weed", SWAN),
        ),
        (
            ("Bird,Number,Site", "The dunlin,12[^1],mud", "Goose,9,field"),
            ("Bird,Number,Site,Food", "The dunlin,12[^1],mud,worms[^2]", "Goose,9,field,", SWAN),
        ),
        (
            ("Bird,Site", "Dunlin,mud", "Duck,pool"),
            ("Bird,Site,Food", "Dunlin,mud,worms[^2]", "Duck,reeds,weed", "Swan,lake,grass"),
        ),
        (
            ("Bird,Mine,Site,Count", "Duck,a,pool,not found", "Dunlin,b,mud,12[^1]"),
            (
                "Bird,Mine,Site,Count,Food",
                "Duck,a,reeds,not found,weed",
                "Dunlin,b,mud,12[^1],worms[^2]",
                "Swan,,lake,2,grass",
            ),
        ),
    ],
)
def test_an_edited_table_takes_new_cells_under_their_own_heads(edited, merged):
    old = text(table(*BIRDS), notes=["12 dunlin"])
    new = text(table(*MORE, SWAN), notes=["12 dunlin", "eat worms"])
    got = merge(text(table(*edited), notes=["12 dunlin"]), new, Written(markdown=old))
    lines = [it.replace(" ", "") for it in got.markdown.splitlines() if it.startswith("|")]
    wanted = table(*merged).replace(" ", "").splitlines()
    assert (lines[:2], sorted(lines)) == (wanted[:2], sorted(wanted))
    assert note(2, "eat worms") in got.markdown and not got.collisions


def test_rows_are_merged_one_by_one():
    old = text("| Bird | Count |\n| --- | --- |\n| Dunlin | 12[^1] |\n| Duck | 3[^2] |")
    file = old.replace("| Duck", "| Swan | 1 |\n| Duck").replace("| 12", "| about 12")
    merged = merge(file, old.replace("12[", "7[").replace("3[^", "4[^"), Written(markdown=old))
    rows = (
        "| Dunlin | about 12[^1] |\n| **Changed:** Dunlin | 7[^1] |\n| Swan | 1 |\n| Duck | 4[^2] |"
    )
    assert rows in merged.markdown


def test_new_text_brings_back_the_heading_that_it_needs():
    new = OLD.replace(C, f"{C} Ducks rose.[^3]")
    assert (
        "\n\n## Birds\n\nDucks rose.[^3]\n\n"
        in merge(OLD.replace(f"\n\n## Birds\n\n{C}", ""), new).markdown
    )


def test_merging_again_after_a_kill_changes_nothing():
    new = NEW.replace("## Sources", "## New\n\nSeals are back.[^1]\n\n## Sources")
    once = merge(OLD.replace("It has 16", "It has a mere 16"), new).markdown
    assert merge(once, new).markdown == once


MARKDOWN = st.lists(
    st.sampled_from(
        [*"\n\n >-|#`~*.\t\r", "a", "Word", "1. ", "[^2]", "[^9]:", "```", "茶。", " · "]
    )
).map("".join)


@given(st.integers(0, len(OLD)), st.integers(0, 40), MARKDOWN)
def test_with_nothing_to_update_any_file_stays_byte_for_byte(at, cut, typed):
    file = OLD[:at] + typed + OLD[at + cut :]
    assert merge(file, OLD).markdown == file


@given(
    st.lists(st.tuples(st.integers(0, OLD.count("\n\n")), st.sampled_from(["", "- ", "> ", "## "])))
)
def test_added_lines_all_stay_and_the_rest_is_the_new_text(additions):
    blocks, lines = [[each] for each in OLD.strip().split("\n\n")], []
    for number, (at, marks) in enumerate(additions):
        lines.append(f"\n\n{marks}Remark number {number} is mine.")
        blocks[at].append(lines[-1])

    merged = merge("\n\n".join(map("".join, blocks)) + "\n").markdown

    for line in lines:
        assert merged.count(line) == 1
        merged = merged.replace(line, "")
    assert resolved(merged) == resolved(NEW)


@pytest.mark.parametrize("path", FROM_0_1, ids=range(len(FROM_0_1)))
def test_what_0_1_wrote_is_known_from_its_record(path):
    record = json.loads(path.with_suffix(".json").read_bytes())
    assert FirstLayout(record, load_record(path)).markdown() == path.read_text(encoding="utf-8")


@pytest.fixture
def old_report(tmp_path):
    [path] = FIXTURES.glob("workspace-0.1/reports/how-*.md")
    shutil.copy(path.with_suffix(".json"), tmp_path / "old.json")
    return Path(shutil.copy(path, tmp_path / "old.md"))


def test_a_report_by_0_1_takes_todays_layout_and_keeps_its_edits(old_report, tmp_path):
    struck = " The barrage has 16 bulb turbines with a combined capacity of 192 megawatts.[^2]"
    file = old_report.read_text().replace(struck, " Ask Ann about this.")
    old_report.write_bytes(b"\xef\xbb\xbf" + file.replace("\n", "\r\n").encode())
    report = load_record(old_report).model_copy(update={"model": "another"})
    publish(report, tmp_path / "fresh.md")

    version = publish(report, old_report)

    merged, fresh = old_report.read_bytes(), (tmp_path / "fresh.md").read_text()
    assert version.collisions == () and merged.count(b"\r\n") == merged.count(b"\n")
    assert merged.startswith(b"\xef\xbb\xbf# The Marrow")
    # The file's numbers go on from those that it had.
    text = merged.decode("utf-8-sig").replace("\r\n", "\n")
    text = re.sub(r"(?<=\[\^)\d|(?<=- \()\d", lambda found: str(int(found[0]) - 3), text)
    assert text.replace("[^1] Ask Ann about this.", struck.replace("^2", "^1")) == fresh


def test_a_save_during_the_merge_is_merged_too(old_report, monkeypatch):
    keep, saves = versions._keep, ["\nTyped at the last moment.\n"]

    def save_meanwhile(path):
        copy = keep(path)
        path.write_text(path.read_text() + (saves.pop() if saves else ""))
        return copy

    monkeypatch.setattr(versions, "_keep", save_meanwhile)
    version = publish(load_record(old_report).model_copy(update={"title": "New"}), old_report)

    assert old_report.read_text().startswith("# New\n")
    assert all("last moment" in each.read_text() for each in (old_report, version.earlier))
