"""What the app says of a run, and of what went wrong."""

from datetime import timedelta

import pytest

from quoth import Assistant
from quoth.events import Activity
from quoth.files import write_atomically
from quoth.records import now
from quoth.records.steps import Step
from quoth.web.pages.story import story
from quoth.web.wording import as_html, in_app

URL = "https://harbour.example/dues"
PASSAGE = {"source": {"id": "a", "url": URL, "title": "Harbour dues"}}


def step(role, assignment, kind, name, input=None, output=None, **more):
    place = {"role": role, "assignment": assignment, "kind": kind, "name": name}
    return Step(**{"key": name, "started": now(), **place, **more}, input=input, output=output)


def assigned(name, question):
    given = {"scope": "web", "question": {"question": question}}
    return step("editor", name, "handoff", "Assignment", {"text": question}, given)


def told(chapters):
    return [(it.heading, [line.text for line in it.lines], it.now) for it in chapters]


def test_each_question_is_told_with_its_searches_and_the_titles_of_its_pages():
    skipped = [{"url": "https://slow.example/a", "reason": "It took too long."}]
    visit = {"urls": [URL], "passages": [PASSAGE], "skipped": skipped}
    steps = [
        assigned("q2", "Who collects them?"),
        assigned("q1", "What are the dues?"),
        step("researcher", "q1", "tool", "search", {"query": "dues"}, visit),
        step("researcher", "q1", "tool", "read", {"id": "L2"}, {"urls": [URL]}),
        step("researcher", "q1", "handoff", "Findings", {"text": "…"}, {"passages": [PASSAGE]}),
    ]
    doing = [Activity(role="researcher", assignment=it, text="search: toll") for it in ("q1", "q2")]

    chapters = story(steps, doing)

    assert told(chapters) == [
        ("What are the dues?", ["Searched the web for “dues”", "Kept 1 passage from 1 source"], ""),
        ("Who collects them?", [], "Searching for “toll”"),
    ]
    searched = chapters[0].lines[0]
    assert [(it.title, it.site) for it in searched.pages] == [("Harbour dues", "harbour.example")]
    assert searched.details == ("Could not read slow.example. It took too long.",)


@pytest.mark.parametrize(
    "output", [None, "text", [1], {"urls": 3, "passages": [7], "skipped": [1]}]
)
def test_any_tool_is_told_whatever_it_returns(output):
    steps = [step("adviser", "", "tool", "get_weather", {"city": "Oslo"}, output)]

    assert told(story(steps)) == [("Adviser", ["Get weather “Oslo”"], "")]


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (
            "Raise --max-cost. `quoth resume 3d09` ends it.",
            "Raise “Most dollars”. “Resume” ends it.",
        ),
        ("Run `quoth resume 3d09` in a terminal.", "Choose “Resume”."),
        ("Or use --sources PATH.", "Or use “Use only these sources”."),
        ("Skipped file:///srv/q/uploads/a%20b.pdf: empty.", "Skipped a b.pdf: empty."),
        ("What does git reset --hard do?", "What does git reset --hard do?"),
    ],
)
def test_a_remedy_names_the_apps_control(message, shown):
    assert in_app(message) == shown


def test_what_only_a_terminal_can_do_is_shown_as_code():
    assert as_html("<b> Run `quoth doctor`.") == "&lt;b&gt; Run <code>quoth doctor</code>."


async def test_the_time_taken_counts_an_attempt_that_was_killed(workspace):
    write_atomically(flow := workspace.root / "a.yaml", "steps: [{id: a, ask: tides}]")
    async with Assistant() as assistant:
        run = await assistant.submit_flow(flow)
        long_ago = now() - timedelta(days=1)
        earlier = step("editor", "", "model", "scripted", started=long_ago, seconds=600)
        await assistant.library.runs.journal(run.id).put(earlier)

        result = await assistant.resume(run.id)

    assert result.status == "complete" and 600 <= result.seconds < 86_400
