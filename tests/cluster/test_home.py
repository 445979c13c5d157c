"""What the coordinator lets a worker do, with the two ends of a line joined directly."""

import asyncio
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from temporalio.exceptions import ApplicationError

from quoth.agent.budget import Budget
from quoth.cluster import parcels
from quoth.cluster.account import Account
from quoth.cluster.home import Home
from quoth.cluster.public_store import PublicStore
from quoth.errors import QuothError
from quoth.events import ignore
from quoth.handoffs import Assignment, Question
from quoth.records import digest, now
from quoth.records.documents import Passage, Snapshot, Source
from quoth.records.steps import Step, Usage
from quoth.team.web import WebView
from tests.support.roles import make_team

URL = "https://example.org/tides"


def snapshot(url=URL, text="The tide turns twice a day.", **changes):
    fields = {"id": digest(url, text), "url": url, "title": "Tides", "retrieved": now()}
    return Snapshot(source=Source(**fields | changes), text=text, blocks=())


def step(role="researcher", assignment="q1", **fields):
    key = f"{role}/{assignment}/1"
    return Step(
        key=key, role=role, assignment=assignment, kind="model", name="m", started=now(), **fields
    )


class Coordinator:
    def __init__(self, library):
        self.snapshots = library.snapshots
        self.team = make_team(library.workspace)
        run = library.runs.create("research", "Tides", None).id
        self.team.journal, self.team.budget = library.runs.journal(run), Budget(max_tokens=200)
        question = Question(heading="Tides", question="Tides?", queries=())
        assignment = Assignment(id="q1", topic="Tides", question=question, scope="web")
        account = Account(assignment, self.team, library.runs, run)
        self.shelf = PublicStore(library.snapshots)
        self.home = Home(WebView(reuse_after=now()), account, self.shelf, ignore)

    async def called(self, name, *arguments, attempt=1):
        calls = [(name, arguments)]
        return (await parcels.exchange(calls, lambda part: self.home.receive(attempt, part)))[0]


@pytest.fixture
def coordinator(machine):
    return Coordinator(machine({}).library)


async def test_a_worker_is_shown_neither_files_nor_others_steps(coordinator):
    coordinator.snapshots.put(snapshot("file:///diary.txt", private=True))
    for each in (step(), step(assignment="q1-files"), step(role="editor")):
        await coordinator.team.journal.put(each)

    assert await coordinator.called("get_page", "file:///diary.txt") is None
    journalled = (await coordinator.called("begin", "w"))["task"]["journalled"]
    assert [each["key"] for each in journalled] == ["researcher/q1/1"]


@pytest.mark.parametrize(
    "call",
    [
        ("put_page", snapshot("file:///diary.txt")),
        ("put_page", snapshot(id=snapshot(text="Other words.").source.id)),
        ("put_step", step(role="editor")),
        ("put_step", step(assignment="q2")),
        ("charge", Usage(input_tokens=-5)),
        ("put_page", "not a page"),
        ("hang_up",),
    ],
)
async def test_a_call_out_of_bounds_fails_the_run(coordinator, call):
    with pytest.raises(ApplicationError):
        await coordinator.called(*call)
    assert isinstance(coordinator.home.error, QuothError)


async def test_a_workers_clock_cannot_date_a_page_in_the_future(coordinator):
    await coordinator.called("put_page", snapshot(retrieved=now() + timedelta(days=9)))
    assert coordinator.snapshots.latest(URL).source.retrieved <= now()


def test_only_spans_of_stored_pages_count_as_findings(coordinator):
    source = coordinator.snapshots.put(snapshot()).source
    true = Passage(source=source, start=4, text="tide turns")
    altered = Passage(source=source, start=4, text="tide stops")
    unknown = Passage(source=snapshot(text="No.").source, start=0, text="No.")
    assert coordinator.shelf.verbatim([altered, true, unknown]) == (true,)


async def test_a_new_attempt_frees_the_old_ones_hold_and_silences_it(coordinator):
    most = Usage(input_tokens=90)
    assert await coordinator.called("hold", most) is None
    assert await asyncio.wait_for(coordinator.called("hold", most, attempt=2), 30) is None
    with pytest.raises(ApplicationError):
        await coordinator.called("charge", most)
    assert coordinator.team.budget.usage == Usage()


async def test_a_call_of_an_earlier_life_is_counted_once(coordinator):
    await coordinator.team.journal.put(paid := step(usage=Usage(calls=1, input_tokens=7)))
    for attempt in (1, 2):
        await coordinator.called("reuse_step", paid.key, attempt=attempt)
    assert coordinator.team.budget.usage == paid.usage


@given(st.lists(st.text()), st.integers(1, 40))
def test_any_message_survives_being_cut_into_parts(message, size):
    async def twice(heard):
        return heard * 2

    async def talk():
        receiver = parcels.Receiver(twice)
        return [await parcels.exchange(message, receiver.receive) for _ in range(2)]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parcels, "PART_BYTES", size)
        assert asyncio.run(talk()) == [message * 2] * 2


async def test_a_message_over_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(parcels, "MAX_MESSAGE_BYTES", 1000)
    with pytest.raises(QuothError, match="limit of 1,000 bytes"):
        await parcels.exchange("a" * 1001, parcels.Receiver(None).receive)
