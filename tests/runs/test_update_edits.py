"""Updates and resumed runs on a report that the user has edited, or another run is changing."""

import asyncio
import json
import os
import re
import subprocess
import sys
import threading

from quoth.events import Notice
from tests.runs.test_update import change
from tests.support.chat import ScriptedModel
from tests.support.site import TOPIC
from tests.support.team import published, script

MUDFLATS = "The tidal barrage reduced the area of exposed mudflats by 28 percent."
REMARK = "Ask  Ann about *this*."


def strike(report, sentence):
    lines = report.read_text().split("\n")
    kept = [line for line in lines if sentence not in line]
    assert kept != lines
    report.write_text("\n".join(kept))


def remark_on(report):
    report.write_text(report.read_text().replace("\n\n## ", f"\n\n{REMARK}\n\n## ", 1))


async def test_edits_last_through_updates_and_the_page_and_verify_agree(assistant_with, site):
    with ScriptedModel(*script()) as model:
        report = (await assistant_with(model.environment).research(TOPIC)).report
    assistant = assistant_with()
    strike(report, MUDFLATS)
    remark_on(report)
    edited = report.read_text()

    change(site, "/barrage", "192 megawatts", "240 megawatts")
    first = await assistant.update(report)
    change(site, "/wildlife", "28 percent", "31 percent")
    second = await assistant.update(report)

    assert first.changes and second.changes
    [copy] = [
        each for each in report.parent.glob("earlier/*.md") if f"/{each.name}," in first.message
    ]
    assert copy.read_text() == edited
    text, page = report.read_text(), report.with_suffix(".html").read_text()
    assert text.count(REMARK) == 1 and "Ask Ann about" in page
    assert "exposed mudflats" not in text and "exposed mudflats" not in page
    checked = await assistant.verify(report)
    assert [each.text for each in checked.sentences if each.edited] == ["Ask Ann about this."]
    assert [each.text for each in checked.sentences if each.failed] == ["Ask Ann about this."]


async def test_a_collision_shows_both_and_is_told(assistant, site):
    report = (await assistant.research(TOPIC)).report
    body, notes = report.read_text().split("\n[^1]:")
    own = MUDFLATS.replace("28", "a shocking 28")
    report.write_text(f"{body.replace(MUDFLATS, own)}\n[^1]:{notes}")
    change(site, "/wildlife", "28 percent", "31 percent")

    result = await assistant.update(report)

    line = next(each for each in report.read_text().split("\n") if own in each)
    assert "**Changed:**" in line and MUDFLATS.replace("28", "31") in line
    assert own in result.message
    checked = await assistant.verify(report)
    assert all("shocking" in each.text for each in checked.sentences if each.failed or each.edited)


async def test_an_edit_made_while_the_update_runs_is_kept(assistant, site):
    report = (await assistant.research(TOPIC)).report
    changed = site.pages["/wildlife"].replace("28 percent", "31 percent")
    site.pages["/wildlife"] = lambda _: remark_on(report) or changed

    await assistant.update(report)

    assert REMARK in report.read_text() and "31 percent" in report.read_text()


async def test_resuming_a_partial_report_keeps_its_edits(assistant_with):
    with ScriptedModel(*(each.always() for each in script())) as model:
        assistant = assistant_with(model.environment)
        partial = await assistant.research(TOPIC, max_tokens=1)
        strike(partial.report, MUDFLATS)
        remark_on(partial.report)
        result = await assistant.resume(partial.run, max_tokens=1_000_000)

    text = result.report.read_text()
    assert (partial.status, result.status) == ("partial", "complete")
    assert MUDFLATS in published(result) and MUDFLATS not in text
    assert REMARK in text and "Partial report" not in text and "Quote mode" not in text


async def test_a_second_process_waits_for_the_first(assistant, site, workspace):
    report = (await assistant.research(TOPIC)).report
    remark_on(report)
    edited, changed = report.read_text(), site.pages["/wildlife"].replace("28 p", "31 p")
    reading, waiting = threading.Event(), threading.Event()
    site.pages["/wildlife"] = lambda _: reading.set() or (waiting.wait(120) and changed)
    command = [sys.executable, "-m", "quoth", "update", str(report), "--json"]
    other = await asyncio.create_subprocess_exec(
        *command, env=os.environ | site.environment, stdout=subprocess.PIPE
    )
    assert await asyncio.to_thread(reading.wait, 120)

    def hear(event):
        if isinstance(event, Notice) and "Waiting for another run" in event.text:
            waiting.set()

    second = await assistant.update(report, on_event=hear)
    first = json.loads((await other.communicate())[0])

    assert (len(first["changes"]), second.message) == (1, "Nothing has changed.")
    assert [each.read_text() for each in workspace.reports.glob("earlier/*.md")] == [edited]
    assert REMARK in report.read_text()


async def test_a_sentence_cut_with_its_quote_stays_out_of_the_footnote_that_it_shared(
    assistant, tmp_path
):
    secret = "The Marlow ferry carries gold for the bank every Friday."
    ferry = "The Marlow ferry carries 240 passengers on each crossing."
    (file := tmp_path / "ferries.txt").write_text(f"{secret} {ferry}")
    report = (await assistant.research("What does the Marlow ferry carry?", sources=[file])).report
    assert f"“{secret} {ferry}”" in report.read_text()
    report.write_text(re.sub(rf"“{secret}”(\[\^\d\])? ?|{secret} ?", "", report.read_text()))

    for old, new in (("240", "310"), ("Friday", "Monday"), ("310", "320")):
        file.write_text(file.read_text().replace(old, new))
        await assistant.update(report)
        assert "gold" not in report.read_text() + report.with_suffix(".html").read_text()
    assert ferry.replace("240", "320") in report.read_text()
    assert (await assistant.verify(report)).ok
