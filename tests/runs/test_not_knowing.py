"""An answer is as fresh as it looks, and a run that could not look says so first."""

import asyncio
import json
import threading
from types import SimpleNamespace

import pytest

from quoth.events import ignore
from quoth.handoffs import Limits
from quoth.runner import Runner
from quoth.sources.search import pacing
from quoth.team.user import NOBODY
from tests.support.site import PAGES, TOPIC, Reply, hang, page

QUESTION = "What is the toll on the Marrow Bay bridge today?"
DOWN = Reply(status=503)


def toll(crowns, **headers):
    text = f"The toll on the Marrow Bay bridge is {crowns} crowns today for a car."
    return Reply(page("Marrow Bay bridge toll", text), headers=headers)


def written(result):
    return result.report.read_text("utf-8")


def notice(result):
    return json.loads(result.report.with_suffix(".json").read_bytes())["partial"]


@pytest.fixture(autouse=True)
def brief_pauses(monkeypatch):
    monkeypatch.setattr(pacing, "_FIRST_PAUSE_SECONDS", 0.01)


@pytest.fixture
async def remembered(assistant, site):
    site.pages["/toll"], site.results = toll(14), ["/toll"]
    return await assistant.research(QUESTION)


@pytest.mark.parametrize("way", ["search", "memory", "name"])
async def test_a_question_asked_again_gets_the_new_answer(assistant, site, way):
    site.pages["/toll"], site.results = toll(14), ["/toll"]
    options = {"sources": f"{site.url}/toll"} if way == "name" else {}
    assert "14 crowns" in (await assistant.research(QUESTION, **options)).answer
    site.pages["/toll"] = toll(19)
    site.results = ["/cheese"] if way == "memory" else site.results

    again = await assistant.research(QUESTION, **options)

    assert (again.status, "19 crowns" in again.answer) == ("complete", True)
    assert "14 crowns" not in written(again)


async def test_a_remembered_page_that_is_gone_is_not_cited(assistant, site, remembered):
    del site.pages["/toll"]
    assert (await assistant.research(QUESTION)).status == "no_evidence"


async def test_the_copy_of_a_page_that_is_down_is_used_with_its_age(assistant, site, remembered):
    site.pages["/toll"], site.results = DOWN, ["/toll", "/cheese"]

    old = await assistant.research(QUESTION)

    assert (old.status, old.cause, "14 crowns" in old.answer) == ("partial", "source", True)
    assert "Its copy from 20" in notice(old) and "Its copy from 20" in old.message
    site.pages["/toll"] = toll(19)
    new = await assistant.resume(old.run)
    assert (new.status, "19 crowns" in new.answer) == ("complete", True)


@pytest.mark.parametrize("rule", ["no-store", "no-cache", "must-revalidate"])
async def test_no_copy_is_used_where_the_site_forbids_it(assistant, site, rule):
    site.pages["/toll"], site.results = toll(14, **{"Cache-Control": rule}), ["/toll"]
    await assistant.research(QUESTION)
    site.pages["/toll"] = DOWN

    result = await assistant.research(QUESTION)

    assert (result.status, result.report) == ("failed", None)


async def test_memory_does_not_make_up_for_failed_searches(assistant, site, remembered):
    site.pages["/search"] = Reply(status=400)

    result = await assistant.research(QUESTION)

    assert (result.status, result.cause) == ("partial", "search")
    assert "400" in notice(result) and "quoth resume" in result.message
    del site.pages["/search"]
    assert (await assistant.resume(result.run)).status == "complete"


@pytest.mark.parametrize(("failing", "status"), [("dunlin", "partial"), ("done to", "complete")])
async def test_a_run_is_partial_if_a_question_had_no_search(assistant, site, failing, status):
    site.pages["/search"] = lambda asked: (
        Reply(status=400) if failing in asked.args["q"] else site.search(asked)
    )
    plan = ["How does the tidal barrage work?", "How many dunlin are left in Marrow Bay?"]

    result = await assistant.research(TOPIC, plan=plan)

    assert any(failing in query for query in site.queries)
    assert result.status == status


async def test_results_that_are_all_down_are_not_a_lack_of_evidence(assistant, site):
    site.pages["/toll"], site.results = DOWN, ["/toll"]

    failed = await assistant.research(QUESTION)

    assert (failed.status, "503" in failed.message) == ("failed", True)
    site.pages["/toll"] = toll(14)
    assert "14 crowns" in (await assistant.resume(failed.run)).answer


@pytest.mark.parametrize(("others", "status"), [([], "failed"), (["/barrage"], "partial")])
async def test_a_named_source_that_is_down_is_tried_again(assistant, site, others, status):
    site.pages["/wildlife"] = DOWN

    first = await assistant.research(TOPIC, sources=[site.url + p for p in ("/wildlife", *others)])

    assert (first.status, first.cause, "503" in first.message) == (status, "source", True)
    site.pages["/wildlife"] = PAGES["/wildlife"]
    resumed = await assistant.resume(first.run)
    assert (resumed.status, "mudflats" in written(resumed)) == ("complete", True)


async def test_a_named_source_that_hangs_ends_with_the_time(assistant, site, monkeypatch):
    await assistant.add(f"{site.url}/barrage")
    # The clock stands still, so only the wait for the sources runs out.
    monkeypatch.setattr("quoth.agent.budget.time", SimpleNamespace(monotonic=lambda: 0))
    site.pages["/wildlife"] = hang

    result = await assistant.research(
        TOPIC, sources=[f"{site.url}/barrage", f"{site.url}/wildlife"], max_seconds=2
    )

    assert (result.status, result.cause) == ("partial", "budget")
    assert "ebb tide" in written(result)


@pytest.mark.parametrize("kind", ["research", "update", "ask", "flow"])
async def test_any_step_of_any_run_is_stopped_at_the_limit(assistant, monkeypatch, kind):
    monkeypatch.setattr("quoth.runner._SECONDS_TO_PUBLISH", 0)
    run, released = assistant.library.runs.create(kind, "Tides", {}, "queued"), threading.Event()
    runner = Runner(assistant.settings, assistant.library)

    result = await runner.execute(
        run, lambda _: asyncio.to_thread(released.wait), Limits(max_seconds=0.1), ignore, NOBODY
    )
    released.set()

    assert (result.status, result.cause) == ("failed", "budget")
    assert "--max-seconds" in result.message and f"quoth resume {run.id}" in result.message
    assert (await assistant.run(run.id)).result == result


@pytest.mark.parametrize("status", [403, 404])
@pytest.mark.parametrize("search_fails", [False, True])
async def test_a_named_source_that_is_refused_is_said_first(assistant, site, status, search_fails):
    site.pages |= {"/wildlife": Reply(status=status), "/search": Reply(status=400)}
    sources = [f"{site.url}/barrage", f"{site.url}/wildlife"]

    result = await assistant.research(TOPIC, sources=sources, web=search_fails)

    assert (result.status, sources[1] in notice(result)) == ("partial", True)
    assert result.message.startswith(f"1 of your sources could not be read. {sources[1]}")
    assert ("quoth resume" in result.message) is search_fails
