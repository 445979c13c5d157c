import asyncio
import json
import sys

import pytest

from quoth import cli
from quoth.agent.budget import Budget
from quoth.agent.policy import GaveOutError
from quoth.commands.batch_topics import MAX_TOPICS, read_batch
from quoth.errors import UsageError
from quoth.handoffs import Result
from quoth.team import coordinator
from tests.support.site import TOPIC, UNANSWERABLE_TOPIC

TOPICS = ["Tides, and the moon", "青岚茶的种植", "Café culture"]


def topics_in(path):
    return [brief.topic for brief in read_batch(path)[1]]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("t.txt", "{}\n{}\n{}", "utf-8"),
        ("t.txt", "Topics:\r\n\r\n  {} \r\n{}\r\n{}\r\nCAFÉ CULTURE\r\n", "utf-16"),
        ("t.md", "# This week\n- {}\n---\n2. {}\n100) {}\n", "utf-8-sig"),
        ("t.csv", 'Topic\n"{}"\n{}\n\n{}\n', "utf-8"),
        ("t.CSV", "Our list;;\nid;TOPIC ;owner\n1;{};Ann\n;;\n2;{}\n3;{};\n", "utf-8-sig"),
        ("t.tsv", "question\tnotes\n{}\tx\n{}\t\n{}\t\n", "utf-16"),
    ],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.format(*TOPICS).encode(encoding))
    assert topics_in(tmp_path / name) == TOPICS


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.txt", "# Nothing yet\n\n", "no topic"),
        ("t.txt", "tides " * 2000, "limit of 10,000 characters"),
        ("t.txt", "\n".join(f"Tide {n}" for n in range(MAX_TOPICS + 1)), "10,000 topics"),
        ("t.csv", "id,name\n1,Tides\n", "no column headed"),
        ("t.csv", "topic,owner\nTides, and the moon,Ann\n", "double quotes"),
        ("t.json", '["Tides"]', "topic a line"),
    ],
    ids=lambda value: value[:20],
)
def test_a_doubtful_file_is_refused_with_its_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(UsageError, match=cause):
        topics_in(tmp_path / name)


@pytest.fixture
def researched(monkeypatch):
    """Stand in for the research itself. Gives each topic, with how many were under way."""
    log, under_way = [], set()

    async def coordinate(context):
        topic = context.run.topic
        under_way.add(topic)
        log.append((topic, len(under_way)))
        await asyncio.sleep(0.05)
        under_way.remove(topic)
        if topic == "breaks" and len(log) < 8:
            raise RuntimeError("It broke.")
        return Result(run=context.run.id, status="complete")

    monkeypatch.setattr(coordinator, "coordinate", coordinate)
    return log


async def test_a_failure_stops_nothing_and_is_all_that_is_done_again(machine, researched):
    assistant, topics, events = machine({}), ["breaks", *"bcdefg"], []
    first = await assistant.batch(topics, jobs=3, on_event=events.append)
    second = await assistant.batch(topics, jobs=3)

    assert [entry.result.status for entry in first.entries] == ["failed"] + ["complete"] * 6
    assert first.entries[0].result.message == "It broke."
    assert 1 < max(at_once for _, at_once in researched) <= 3
    assert [event.done for event in events if event.kind == "progress"] == list(range(8))
    assert researched[7:] == [("breaks", 1)]
    assert [e.result.run for e in second.entries] == [e.result.run for e in first.entries]
    assert {entry.result.status for entry in second.entries} == {"complete"}


async def test_only_new_lines_other_options_or_again_make_new_runs(machine, researched, tmp_path):
    assistant, file = machine({}), tmp_path / "topics.txt"

    async def done_for(text, **options):
        researched.clear()
        file.write_text(text)
        await assistant.batch(file, jobs=1, **options)
        return "".join(topic for topic, _ in researched)

    assert await done_for("a\nb", dry_run=True) == ""
    assert await done_for("a\nb") == "ab"
    assert await done_for("c\nb\na", max_tokens=9000) == "c"
    assert await done_for("a\nb", depth="deep") == "ab"
    assert await done_for("a\nb", again=True) == "ab"
    assert await done_for("a\nb") == ""


async def test_a_dead_models_topics_are_taken_up_again_and_a_spent_budgets_are_not(
    machine, monkeypatch
):
    troubles = {"outage": GaveOutError("The model answered 500."), "thrift": Budget().out_of_time()}

    async def coordinate(context):
        context.fall_short(troubles[context.run.topic].shortfall)
        return Result(run=context.run.id, status="complete")

    monkeypatch.setattr(coordinator, "coordinate", coordinate)
    assistant = machine({})
    await assistant.batch(troubles)
    assert [entry.earlier for entry in (await assistant.batch(troubles)).entries] == [False, True]


async def test_a_batch_is_not_run_twice_at_once(machine, researched):
    outcomes = await asyncio.gather(
        *(machine({}, "one").batch(["ab", "def"], jobs=1) for _ in range(2)),
        return_exceptions=True,
    )
    assert sorted(topic for topic, _ in researched) == ["ab", "def"]
    assert any("already going" in str(outcome) for outcome in outcomes)


def test_the_command_shows_progress_and_a_summary(site, tmp_path, monkeypatch, capsys):
    (file := tmp_path / "topics.txt").write_text(f"{TOPIC}\n{UNANSWERABLE_TOPIC}\n")
    for name, value in site.environment.items():
        monkeypatch.setenv(name, value)

    def quoth(*arguments):
        monkeypatch.setattr(sys, "argv", ["quoth", "batch", str(file), *arguments])
        with pytest.raises(SystemExit, match="0"):
            cli.main()
        return capsys.readouterr()

    printed = quoth()
    assert "[2/2]" in printed.err
    assert "1 complete, 1 no evidence" in printed.out
    assert json.loads(quoth("--json").out)["entries"][0]["result"]["report"] in printed.out
