import re
from html import unescape
from urllib.parse import urlsplit

import pytest

from quoth import User
from quoth.errors import UsageError
from tests.support.site import CHINESE_TOPIC, TOPIC, UNANSWERABLE_TOPIC, Reply
from tests.support.team import published, record_of


@pytest.mark.parametrize("topic", [TOPIC, CHINESE_TOPIC])
async def test_a_topic_gives_a_report_of_true_quotes_and_notes(assistant, site, topic):
    result = await assistant.research(topic)

    record = record_of(result)
    urls = {source["id"]: source["url"] for source in record["sources"]}
    sources = {item["id"]: urls[item["source"]] for item in record["evidence"]}
    assert (result.status, result.usage.calls, record["model"]) == ("complete", 0, None)
    assert len(record["sentences"]) > 3
    for sentence in record["sentences"]:
        page = site.pages[urlsplit(sources[sentence["evidence"][0]]).path]
        assert sentence["text"] in unescape(re.sub("<[^>]+>", "", page))
        assert sentence["verdict"] == "supported"
    assert result.notes and all(path.exists() for path in result.notes)
    assert result.answer


async def test_all_three_roles_appear_in_the_trace(assistant):
    steps = await assistant.trace((await assistant.research(TOPIC)).run)

    tools = {(step.role, step.name) for step in steps if step.kind == "tool"}
    handoffs = [step.name for step in steps if step.kind == "handoff" and step.name != "stop"]
    assert {
        ("researcher", "search"),
        ("editor", "submit_quotes"),
        ("note-taker", "write_note"),
    } <= tools
    assert list(dict.fromkeys(handoffs)) == [
        *("Brief", "Plan", "Assignment", "Findings", "Draft", "Verdicts", "NoteDraft")
    ]


async def test_recall_finds_a_note_from_a_query_that_shares_no_word_with_it(assistant):
    await assistant.research(TOPIC)
    await assistant.research("How is Orlen cheese made and ripened?")

    notes = [hit for hit in await assistant.recall("fromage de chèvre") if hit.kind == "note"]

    assert "Orlen" in notes[0].title + notes[0].text


async def test_the_same_topic_again_adds_no_note_and_fetches_nothing(assistant, site):
    first = await assistant.research(TOPIC)
    fetched, notes = site.fetched.total(), await assistant.notes()

    again = [await assistant.research(TOPIC) for _ in range(2)]

    assert {note.id for note in await assistant.notes()} == {note.id for note in notes}
    assert site.fetched.total() == fetched
    assert len({first.report, *(result.report for result in again)}) == 3
    assert all(result.reused_sources and result.notes for result in again)


async def test_fresh_fetches_again(assistant, site):
    await assistant.research(TOPIC)
    result = await assistant.research(TOPIC, fresh=True)
    assert (site.fetched["/barrage"], result.reused_sources) == (2, 0)


async def test_with_no_evidence_there_is_no_report_and_no_note(assistant, site, workspace):
    site.results = ["/barrage", "/cheese"]

    result = await assistant.research(UNANSWERABLE_TOPIC)

    assert (result.status, result.report, await assistant.notes()) == ("no_evidence", None, [])
    assert result.searched
    assert not list(workspace.reports.glob("*"))


async def test_a_broken_search_is_a_failure_that_resume_mends(assistant, site):
    site.pages["/search"] = Reply("Forbidden", 403)
    failed = await assistant.research(TOPIC)
    del site.pages["/search"]

    resumed = await assistant.resume()

    assert (failed.status, failed.report) == ("failed", None)
    assert (resumed.run, resumed.status) == (failed.run, "complete")


async def test_the_user_edits_the_plan_before_anything_is_searched(assistant, site):
    async def review(plan):
        assert site.queries == []
        assert (await assistant.runs())[0].result.status == "waiting"
        return ["How often is silt dredged behind the Marrow Bay barrage?"]

    result = await assistant.research(TOPIC, review=True, user=User(review=review))

    assert any("dredged every second summer" in text for text in published(result))


async def test_a_plan_is_not_approved_when_nobody_is_there(assistant, site):
    with pytest.raises(UsageError, match="waits for approval"):
        await assistant.research(TOPIC, review=True)
    assert site.queries == []


@pytest.mark.parametrize("route", ["a link", "memory"])
async def test_since_holds_for_pages_that_no_search_brought(assistant, site, route):
    async def sources(**options):
        record = record_of(await assistant.research(TOPIC, **options))
        return {urlsplit(source["url"]).path for source in record["sources"]}

    dated = '<meta property="article:published_time" content="2015-03-01"></head>'
    site.pages["/wildlife"] = site.pages["/wildlife"].replace("</head>", dated)
    if route == "memory":
        assert "/wildlife" in await sources()
    site.results = ["/barrage"]

    assert "/wildlife" not in await sources(since="2020", depth="deep")
    assert site.fetched["/wildlife"]


async def test_resuming_keeps_edits_to_a_report_that_was_already_published(
    assistant, workspace, monkeypatch
):
    def full_disk(*_, **__):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(assistant.library.notes, "file", full_disk)
        await assistant.research(TOPIC)
    [report] = workspace.reports.glob("*.md")
    report.write_text("My own remarks.")

    assert (await assistant.resume()).report == report
    assert report.read_text() == "My own remarks."
