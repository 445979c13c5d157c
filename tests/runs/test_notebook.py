"""The notes that runs leave, as their owner reads them."""

import pytest

from quoth.records import now
from quoth.records.documents import Passage, Source
from quoth.team.note_taker.naming import tags_for, title_for
from tests.library.samples import claim, file, page
from tests.runs.test_editor import CHEESE, RIPENS
from tests.runs.test_update_alerts import WITHDRAWN, put_on_top
from tests.support.chat import ScriptedModel, calls
from tests.support.judge import judge
from tests.support.site import TOPIC
from tests.support.team import MUDFLATS, TURBINES, WORKS, cites, script

ACCOUNTS = """# Halden Mills

## Results

(in thousands of crowns)

| Year | 2026 | 2025 |
|---|---|---|
| Wages | 310 | 290 |
| Total revenue | 4,210 | 3,980 |

## Staff

The mill has a canteen, which opens at noon.
"""
FILING = {"title": "FORM 10-K", "publisher": "HALDEN MILLS", "period": "fiscal year 2026"}


def passage(*headings, **source):
    source = Source(id="1", url="https://example.org/", retrieved=now(), **source)
    return Passage(source=source, start=0, text="", headings=headings)


async def test_a_note_leads_with_the_answer_and_a_row_keeps_its_heads(assistant, tmp_path):
    (path := tmp_path / "accounts.md").write_text(ACCOUNTS)

    await assistant.research("What was Halden Mills' total revenue in 2026?", sources=path)

    [note] = await assistant.notes()
    lead = assistant.library.notes.gist(note)[0]
    assert lead.startswith("Total revenue — 2026: 4,210; 2025: 3,980") and "thousands" in lead
    assert (note.title, note.tags) == (
        "Halden Mills: total revenue",
        ("halden-mills", "total-revenue"),
    )
    assert "canteen" not in note.text


@pytest.mark.parametrize(
    ("where", "title"),
    [
        (passage("Item 7. Results", **FILING), "Halden Mills: net earnings"),
        (passage("2.1. Tax on wool", title="Wool trade — Mill Gazette"), "Wool trade: Tax on wool"),
        (passage("Who runs Halden Mills?", title="Halden Mills"), "Who runs Halden Mills?"),
    ],
)
def test_a_title_names_the_subject_and_tags_are_no_small_words(where, title):
    topic = "What are Halden Mills' net earnings under the new rules?"
    text = "Halden Mills sells under licence.\nNet earnings\t12"
    assert title_for(topic, [where], text) == title
    assert tags_for(topic, [where], text) == ["Halden Mills", "net earnings"]


async def test_files_with_one_title_get_a_note_each(assistant, tmp_path):
    (folder := tmp_path / "leases").mkdir()
    for name, months in (("cedar-court", "two"), ("birch-lane", "three")):
        text = f"# Tenancy agreement\n\nThe tenant must give {months} months of written notice."
        (folder / f"{name}.md").write_text(text)

    for name in ("Cedar Court", "Birch Lane"):
        await assistant.research(f"What notice must the tenant give at {name}?", sources=folder)

    birch, cedar = await assistant.notes()
    assert birch.title.startswith("Birch Lane, Tenancy agreement") and "two" not in birch.text
    assert cedar.title.startswith("Cedar Court, Tenancy agreement")


def test_a_quote_from_a_pdf_has_its_page(assistant):
    paged = page("The first page.", "Rent is due monthly.").model_copy(
        update={"page_starts": (0, 25)}
    )
    note = file(assistant.library, "Rent", claim("Rent is due monthly.", "E2"), snapshot=paged)
    assert "Part 2, p. 2](https://example.org/ferry)" in note.text


async def test_what_follow_up_research_found_is_noted_with_no_further_call(assistant_with):
    written = cites(f"{WORKS} {{ebb tide}}.\n\n## Cheese\n\n{RIPENS} {{slate caves}}.")
    with ScriptedModel(*script(report=[calls("request_research", **CHEESE), written])) as model:
        result = await assistant_with(model.environment).research(TOPIC)

    texts = {path.stem: path.read_text("utf-8") for path in result.notes}
    assert TURBINES in texts["marrow-bay-turbines"]
    assert RIPENS in texts["the-marrow-bay-barrage-cheese"]


async def test_a_report_whose_answer_is_that_it_has_none_files_nothing(assistant_with):
    written = cites(f"Nothing on that was found.\n\n## Nearby\n\n{TURBINES} {{16 bulb}}.")
    with ScriptedModel(*script(report=written, judge=judge({"Nothing": "missing"}))) as model:
        assistant = assistant_with(model.environment)
        await assistant.research(TOPIC)
    assert await assistant.notes() == []


async def test_a_notice_on_a_source_shows_in_notes_and_recall_while_it_stands(assistant, site):
    report = (await assistant.research("What has the Marrow Bay barrage done to mudflats?")).report
    [hit] = await assistant.recall(MUDFLATS, 1, kind="note")
    before = site.pages["/wildlife"]

    put_on_top(site, WITHDRAWN)
    await assistant.update(report)

    note, hits = await assistant.note(hit.id), await assistant.recall(MUDFLATS, source="wildlife")
    assert "*(new text in a source may undo what is cited)*" in note.text
    assert {each.kind for each in hits} == {"note", "evidence"}
    assert all(WITHDRAWN in each.notices[0] for each in (note, *hits))

    site.pages["/wildlife"] = before
    await assistant.update(report)

    note = await assistant.note(hit.id)
    assert "may undo" not in note.text and not note.notices


async def test_a_retracted_paper_is_named_as_one(assistant):
    library, paper = assistant.library, page("Seaweed cures gout.", retracted=True)
    note = file(library, "Gout", claim("Seaweed cures gout."), snapshot=paper)
    library.notes.heed([paper.source.url])

    assert "- Seaweed cures gout. *(retracted)*" in (await assistant.note(note.id)).text
    assert {hit.notices for hit in await assistant.recall("gout")} == {
        (f"Retracted: {paper.source.url}",)
    }
