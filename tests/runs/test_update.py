import pytest

from quoth.errors import NotFoundError
from quoth.library.notes.statements import statements_of
from tests.support.chat import ScriptedModel
from tests.support.judge import judge
from tests.support.site import TOPIC, page
from tests.support.team import TURBINES, cites, published, record_of, report, script


def change(site, path, old, new):
    assert old in site.pages[path]
    site.pages[path] = site.pages[path].replace(old, new)


async def test_unchanged_pages_cost_no_chat_call_and_leave_the_files_alone(assistant_with, site):
    with ScriptedModel(*script()) as model:
        assistant = assistant_with(model.environment)
        report = (await assistant.research(TOPIC)).report
        report.write_text(edited := report.read_text() + "\nMy own remark.\n")
        result = await assistant.update(report)

    assert (result.status, result.changes, result.usage.calls) == ("complete", (), 0)
    assert site.fetched["/barrage"] == 2
    assert report.read_text() == edited


async def test_one_changed_figure_names_exactly_that_claim(assistant_with, site, workspace):
    raised = TURBINES.replace("192", "240")
    with ScriptedModel(*script(repair=cites(f"1. {raised} {{16 bulb}}."))) as model:
        assistant = assistant_with(model.environment)
        first = await assistant.research(TOPIC)
        before, text = published(first), first.report.read_text()
        change(site, "/barrage", "192 megawatts", "240 megawatts")
        result = await assistant.update(first.report)

    assert [(each.kind, each.before.text, each.after.text) for each in result.changes] == [
        ("changed", f"{TURBINES}.", f"{raised}.")
    ]
    assert published(result) == [each.replace("192", "240") for each in before]
    assert [path.read_text() for path in workspace.reports.glob("earlier/*.md")] == [text]
    note = first.notes[0].read_text()
    assert "192 megawatts" in note and "240 megawatts" in note


async def test_a_quote_follows_its_source(assistant, site):
    first = await assistant.research(TOPIC)
    change(site, "/wildlife", "28 percent", "31 percent")

    result = await assistant.update(first.report)
    again = await assistant.update(first.report)

    assert [each.after.text for each in result.changes] == [
        "The tidal barrage reduced the area of exposed mudflats by 31 percent."
    ]
    assert again.changes == ()


async def test_text_that_only_moved_is_no_change(assistant, site):
    first = await assistant.research(TOPIC)
    change(
        site,
        "/barrage",
        "</h1>",
        "</h1><p>Opening hours vary on public holidays.</p><h2>Intro</h2>",
    )
    assert (await assistant.update(first.report)).changes == ()


async def test_a_sentence_whose_source_text_has_gone_is_withdrawn(assistant, site):
    first = await assistant.research(TOPIC)
    gone = "The tidal barrage reduced the area of exposed mudflats by 28 percent."
    change(site, "/wildlife", gone, "")

    result = await assistant.update(first.report)

    assert [(each.kind, each.before.text) for each in result.changes] == [("removed", gone)]
    assert gone not in published(result)


async def test_a_new_source_adds_to_the_report(assistant, site):
    first = await assistant.research(TOPIC)
    before = published(first)
    news = "Seals are back in Marrow Bay, the first wildlife to gain from the tidal barrage."
    filler = " ".join(f"Ranger{n} counted{n}." for n in range(30))
    site.pages["/seals"] = page(
        "Marrow Bay tidal barrage wildlife news", news, "<h2>Thanks</h2>", filler
    )
    site.results = ["/seals", "/barrage", "/wildlife"]

    result = await assistant.update(first.report)

    assert news in [each.after.text for each in result.changes if each.kind == "added"]
    assert published(result)[: len(before)] == before


async def test_unreadable_sources_are_not_taken_for_unchanged_ones(assistant, site):
    first = await assistant.research(TOPIC)
    site.pages.clear()
    result = await assistant.update(first.report)
    assert (result.status, result.changes) == ("partial", ())
    assert result.message.startswith("Not checked, source gone")


async def test_only_our_own_reports_can_be_updated(assistant, tmp_path):
    (tmp_path / "other.md").write_text("# Other")
    with pytest.raises(NotFoundError, match="not a Quoth report"):
        await assistant.update(tmp_path / "other.md")


async def test_a_deleted_sentence_is_not_taken_to_have_become_its_neighbour(assistant, tmp_path):
    north = "The north ferry of Marlow carries 240 passengers on each crossing."
    south = "The south ferry of Marlow carries 90 cyclists on each morning crossing."
    rest = "The Marlow ferry company was founded by two sisters from the island in 1902."
    (file := tmp_path / "ferries.txt").write_text(f"{north} {south} {rest}")
    (other := tmp_path / "fares.xlsx").touch()
    first = await assistant.research("What does the Marlow ferry carry?", sources=[file, other])
    file.write_text(f"{south} {rest}")

    result = await assistant.update(first.report)

    assert [(each.kind, each.before.text) for each in result.changes] == [("removed", north)]
    assert "fares.xlsx` — It is empty." in result.report.read_text()


async def test_edits_to_a_version_that_was_put_back_are_kept_too(assistant, site, workspace):
    report = (await assistant.research(TOPIC)).report
    text, record = report.read_text(), report.with_suffix(".json").read_bytes()
    change(site, "/wildlife", "28 percent", "31 percent")
    await assistant.update(report)
    report.write_text(edited := f"{text}\nMy own remark.\n")
    report.with_suffix(".json").write_bytes(record)

    await assistant.update(report)

    assert {path.read_text() for path in workspace.reports.glob("earlier/*.md")} == {text, edited}


async def test_an_update_leaves_out_old_pages_as_its_run_did(assistant, site):
    first = await assistant.research(TOPIC, since="2020-01-01")
    news = "Seals are back in Marrow Bay, the first wildlife to gain from the tidal barrage."
    filler = " ".join(f"Ranger{n} counted{n}." for n in range(30))
    dated = '<meta property="article:published_time" content="2011-05-06">'
    title = "Marrow Bay tidal barrage wildlife news"
    site.pages["/seals"] = page(title, news, "<h2>Thanks</h2>", filler, head=dated)
    site.results = ["/seals", "/barrage", "/wildlife"]

    assert (await assistant.update(first.report)).changes == ()
    assert site.fetched["/seals"] == 1
    change(site, "/wildlife", "28 percent", "31 percent")
    assert record_of(await assistant.update(first.report))["since"] == "2020-01-01"


async def test_a_note_whose_claim_was_removed_is_marked(assistant, site):
    first = await assistant.research(TOPIC)
    said = [each for note in first.notes for each in statements_of(note.read_text())]
    (gone,) = (each.text for each in said if "28 percent" in each.text)
    change(site, "/wildlife", next(it for it in published(first) if "28 percent" in it), "")

    await assistant.update(first.report)

    text = "\n".join(note.read_text() for note in first.notes)
    assert [each.text for each in statements_of(text) if not each.confirmed] == [gone]
    assert text.count("*(withdrawn)*") == 1


async def test_a_cell_is_checked_again_with_its_row_and_column(assistant_with, site):
    table = "| Habitat | Area lost |\n|---|---|\n| Exposed mudflats | 28 percent {28 percent} |"
    with ScriptedModel(*script(report=report(wildlife=table))) as model:
        first = await assistant_with(model.environment).research(TOPIC)
    change(site, "/wildlife", "28 percent", "31 percent")

    repair = cites("<3> 31 percent {31 percent}").when("Area lost", "<2> Exposed mudflats |")
    with ScriptedModel(judge({"percent": "* supported"}), repair) as model:
        result = await assistant_with(model.environment).update(first.report)

    assert [each.after.text for each in result.changes] == ["31 percent"]
