import asyncio
import json
import threading
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest

from quoth import Assistant
from quoth.errors import UsageError
from quoth.settings import Settings
from tests.support.chat import calls, computed, fails
from tests.support.copyist import copyist
from tests.support.patient import patience
from tests.support.site import CHINESE_TOPIC, TOPIC, page
from tests.support.team import QUESTIONS, is_report, published, record_of

WINDOW = 4096


@pytest.fixture
async def assistant_with(workspace, site, model, monkeypatch):
    monkeypatch.setattr("quoth.agent.chat.model.FIRST_PAUSE_SECONDS", 0.001)
    async with AsyncExitStack() as stack:

        def make(home=workspace.root, **environment):
            settings = Settings.load(home, site.environment | model.environment | environment)
            return stack.push_async_exit(Assistant(settings=settings))

        with patience():
            yield make


def is_writing(request):
    return is_report(request)


async def completed_by_resume(assistant, partial, site, **limits):
    """Check that the report is labelled and of use, and that resume takes the label away."""
    assert partial.status == "partial"
    assert f"quoth resume {partial.run}" in partial.message
    assert "Partial" in partial.report.read_text(encoding="utf-8")
    assert len(published(partial)) > 2
    fetched = site.fetched.copy()

    finished = await assistant.resume(**limits)

    assert (finished.status, finished.report) == ("complete", partial.report)
    assert "Partial" not in finished.report.read_text(encoding="utf-8")
    assert record_of(finished)["model"] == "scripted"
    assert all(site.fetched[path] == times for path, times in fetched.items())
    statements = [
        line.partition(" — ")[0]
        for note in await assistant.notes()
        for line in note.text.splitlines()
        if line.startswith("- ")
    ]
    assert len(statements) == len(set(statements)) > 0
    return finished


async def test_a_budget_too_small_for_any_call(assistant_with, model, site):
    model.add(copyist(QUESTIONS))
    assistant = assistant_with()

    partial = await assistant.research(TOPIC, max_tokens=100)

    assert partial.usage.tokens == 0
    assert "--max-tokens" in partial.message
    await completed_by_resume(assistant, partial, site, max_tokens=100_000)


async def test_spent_money(assistant_with, model, site):
    model.add(copyist(QUESTIONS))
    assistant = assistant_with(QUOTH_MODEL_PRICE="10,10")

    partial = await assistant.research(TOPIC, max_cost=0.03)

    assert 0 < partial.usage.cost <= 0.03
    assert "--max-cost" in partial.message
    finished = await completed_by_resume(assistant, partial, site, max_cost=1)
    assert finished.usage.cost > 0.03


@pytest.fixture
def clock(monkeypatch):
    """The budget's clock, which moves only when a test moves it."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr("quoth.agent.budget.time", clock)
    return clock


async def test_spent_time_ends_searching_and_writing(assistant_with, model, site, clock):
    def answer(request):
        both.wait(60)  # Both researchers have evidence in hand when the time runs out.
        clock.now = 600
        return calls("search", query="unhurried")

    both, late = threading.Barrier(2), computed(answer)
    model.add(*[late.when(tool="submit_findings")] * 2, copyist(QUESTIONS))
    assistant = assistant_with()

    partial = await assistant.research(TOPIC, max_seconds=600)

    assert "--max-seconds" in partial.message
    assert "unhurried" not in site.queries
    await completed_by_resume(assistant, partial, site)
    assert "unhurried" in site.queries


async def test_a_search_that_hangs_ends_with_the_time_and_can_be_resumed(
    assistant_with, site, clock
):
    released = threading.Event()
    site.pages["/search"] = lambda request: released.wait(60) and site.search(request)
    assistant = assistant_with(QUOTH_MODEL="none")

    stopped = await assistant.research(TOPIC, max_seconds=0.2)
    released.set()

    assert stopped.status == "failed"
    assert "Raise --max-seconds" in stopped.message
    assert (await assistant.resume(max_seconds=600)).status == "complete"


async def test_a_model_that_is_dead_from_the_start(assistant_with, model, site):
    model.add(fails(500).always(), copyist(QUESTIONS))
    assistant = assistant_with()

    partial = await assistant.research(TOPIC)

    assert "answered 500" in partial.message
    del model.script[0]
    partial.report.write_bytes(partial.report.read_bytes() + b"My own remark.")
    await completed_by_resume(assistant, partial, site)
    (kept,) = partial.report.parent.glob("earlier/*.md")
    assert kept.read_bytes().endswith(b"My own remark.")


async def test_resume_asks_a_model_that_died_for_nothing_that_it_had_answered(
    assistant_with, model, site
):
    model.add(fails(500).when(test=is_writing).always(), copyist(QUESTIONS))
    assistant = assistant_with()
    partial = await assistant.research(TOPIC)
    answered = [each.body for each in model.requests if not is_writing(each)]
    del model.script[0]
    model.requests.clear()

    await completed_by_resume(assistant, partial, site)

    assert answered and model.requests
    assert [each.text for each in model.requests if each.body in answered] == []


@pytest.mark.parametrize("role", ["", "CHECKER"])
async def test_a_wrong_key_stops_the_run_before_any_search(assistant_with, model, site, role):
    setting = f"QUOTH_{role}_API_KEY" if role else "OPENAI_API_KEY"
    wrong = fails(401).when(test=lambda request: "wrong" in request.headers["Authorization"])
    model.add(wrong.always(), copyist(QUESTIONS))

    with pytest.raises(UsageError, match=setting):
        await assistant_with(**{setting: "wrong"}).research(TOPIC)

    assert site.requests == []
    if role:
        assert (await assistant_with(**{setting: "right"}).resume()).status == "complete"


async def test_a_live_run_cannot_be_resumed_twice(assistant_with, model):
    asked, released = threading.Event(), threading.Event()
    usual = copyist(QUESTIONS)
    model.add(computed(lambda request: (asked.set(), released.wait(60), usual)[-1]), usual)
    first, second = assistant_with(), assistant_with()
    run = await first.submit(TOPIC)
    going = asyncio.create_task(first.resume(run.id))
    await asyncio.to_thread(asked.wait, 60)

    with pytest.raises(UsageError, match="still going"):
        await second.resume(run.id)
    with pytest.raises(UsageError, match="No run is waiting"):
        await second.resume()
    released.set()

    assert (await going).status == "complete"


def long_page(number):
    """Return far more on the subject than a small window holds."""
    subjects = ("turbines", "sluice gates", "birds", "fish", "mudflats", "dredgers")
    paragraphs = (
        f"The Marrow Bay barrage survey of {1950 + year} inspected the {subject} at station "
        f"{number}{year}. Its authors recorded {7 * year + number} changes to the {subject} near "
        f"the barrage, and advised the harbour trust to look again after {year + 2} spring tides."
        for year in range(10)
        for subject in subjects
    )
    return page(f"Marrow Bay barrage surveys, volume {number}", *paragraphs)


def tokens_of(request):
    """Count as a poor tokeniser would, at three bytes a token, with the reply's allowance."""
    sent = json.dumps([request.messages, request.body.get("tools")], ensure_ascii=False)
    return len(sent.encode()) // 3 + request.body["max_tokens"]


async def test_a_whole_run_fits_a_small_window(assistant_with, model, site):
    site.pages |= {f"/survey/{number}": long_page(number) for number in range(3)}
    model.listing = [{"id": "scripted", "meta": {"n_ctx": WINDOW}}]
    model.add(copyist(QUESTIONS))

    result = await assistant_with().research(TOPIC, depth="deep")

    record = record_of(result)
    assert (result.status, record["model"]) == ("complete", "scripted")
    assert sum(len(each["quote"]) for each in record["evidence"]) > 2 * WINDOW
    assert WINDOW / 2 < max(map(tokens_of, model.requests)) <= WINDOW
    assert "quote" not in {sentence["kind"] for sentence in record["sentences"]}


async def test_a_window_that_the_server_does_not_tell_is_learned(assistant_with, model, site):
    site.pages |= {f"/survey/{number}": long_page(number) for number in range(3)}
    window = 3000
    overflow = fails(400, "Too long.", type="exceed_context_size_error", n_ctx=window)
    model.add(
        overflow.when(test=lambda each: tokens_of(each) > window).always(), copyist(QUESTIONS)
    )

    result = await assistant_with().research(TOPIC, depth="deep")

    refused = [json.dumps(each.body) for each in model.requests if tokens_of(each) > window]
    assert (result.status, record_of(result)["model"]) == ("complete", "scripted")
    assert len(refused) == len(set(refused)) > 0


async def test_eight_runs_at_once_beside_recall_lose_nothing(assistant_with):
    topics = [TOPIC, CHINESE_TOPIC, "How is Orlen cheese made?", "Marrow Bay barrage costs"] * 2
    reader, *writers = (assistant_with(QUOTH_MODEL="none") for _ in range(9))
    runs = asyncio.gather(*map(Assistant.research, writers, topics))
    while not runs.done():
        await reader.recall("turbines")
        await asyncio.wait([runs], timeout=0.1)
    results = await runs

    assert [result.status for result in results] == ["complete"] * 8
    assert len({result.report for result in results if published(result)}) == 8
    notes = await reader.notes()
    assert {path.name for result in results for path in result.notes} == {n.file for n in notes}
    assert len({note.title for note in notes}) == len(notes)
    for note in notes:
        assert note.id in [hit.id for hit in await reader.recall(note.title, limit=30)]
