"""`quoth table` from its options to its report, with and without a chat model."""

import csv
import json
import re

import pytest
from mcp import Client

from quoth.errors import UsageError
from quoth.mcp_server import build_server
from tests.support import team
from tests.support.chat import ScriptedModel, calls, computed, fails, says
from tests.support.judge import judge
from tests.support.team import id_of, record_of
from tests.tables.conftest import texts

COLUMNS = ["Deposit", "Pets"]


def wordings(request):
    count = len(re.findall(r"^\d+\. ", request.last, re.MULTILINE))
    return calls("submit_wordings", wordings=[[]] * count)


def row(request):
    """Answer each column with the first words of the passages that fit its pattern."""
    patterns = {"Deposit": r"[\d,]+ pounds", "Pets": "not allowed", "Turbines": "16 bulb turbines"}
    shown, _, columns = request.last.rpartition("Columns:")
    cells = [
        {"column": int(number), "text": found[0], "evidence": [id_of(request, found[0])]}
        for number, name in re.findall(r"(\d+)\. (\w+)", columns)
        if (found := re.search(patterns[name], shown))
    ]
    return calls("submit_cells", cells=cells)


def script(writer=None, checker=None):
    return [
        computed(wordings).when(tool="submit_wordings").always(),
        (writer or computed(row)).when(tool="submit_cells").always(),
        calls("submit_findings").when(tool="submit_findings").always(),
        checker or judge(otherwise="* supported"),
    ]


def rows_asked(model):
    return [it.last for it in model.requests if "submit_cells" in it.tools]


async def test_quote_mode_fills_each_row_from_its_own_document(assistant, leases):
    result = await assistant.table("Leases", COLUMNS, sources=leases)

    assert result.status == "complete"
    assert [it.label for it in result.table.rows] == [
        "Tenancy agreement · birch.md",
        "Tenancy agreement · alder.md",
    ]
    pets = "Pets are not allowed at the property."
    assert texts(result) == [["1,450 pounds", pets], ["900 pounds", "not found"]]
    sources = {item.id: item.passage.source.url for item in result.evidence}
    assert [
        {sources[it] for cell in row.cells for it in cell.evidence} for row in result.table.rows
    ] == [{path.as_uri()} for path in leases]
    missing = record_of(result)["table"]["rows"][1]["cells"][1]
    assert missing == {"text": "not found", "evidence": [], "verdict": None}
    assert f"| 1,450 pounds[^1] | {pets}[^2] |" in result.report.read_text(encoding="utf-8")
    assert result.report.with_suffix(".xlsx").exists()
    assert (await assistant.verify(result.report)).ok

    result.report.write_text(result.report.read_text("utf-8").replace("| 900", "| 950"), "utf-8")
    failed = [it.text for it in (await assistant.verify(result.report)).sentences if it.failed]
    assert failed == ["Tenancy agreement · alder.md, Deposit: 950 pounds"]


async def test_a_model_sees_one_row_at_a_time_and_a_new_column_redoes_nothing(
    assistant_with, leases
):
    with ScriptedModel(*script()) as model:
        assistant = assistant_with(model.environment)
        first = await assistant.table("Leases", COLUMNS[:1], sources=leases)
        assert [("1,450" in it) != ("900" in it) for it in rows_asked(model)] == [True, True]
        model.requests.clear()
        second = await assistant.table(first.report, COLUMNS[1:])
        assert [it.rpartition("Columns:\n")[2] for it in rows_asked(model)] == ["1. Pets"] * 2
        model.requests.clear()
        third = await assistant.table("Leases", COLUMNS[::-1], sources=leases)
        assert not model.requests

    assert second.report == first.report
    assert texts(second) == [["1,450 pounds", "not allowed"], ["900 pounds", "not found"]]
    assert texts(third) == [row[::-1] for row in texts(second)]
    assert "| 1,450 pounds[^1] | not allowed[^2] |" in second.report.read_text(encoding="utf-8")
    assert (await assistant.verify(second.report)).ok


@pytest.mark.parametrize(
    ("text", "verdict"),
    [("1,540 pounds", "* supported"), ("1,450 pounds", "unconfirmed: It is the rent.")],
)
async def test_a_cell_that_fails_its_check_is_not_shown(assistant_with, leases, text, verdict):
    def wrong(request):
        pets = {"column": 2, "text": "not allowed", "evidence": [id_of(request, "not allowed")]}
        deposit = {"column": 1, "text": text, "evidence": [id_of(request, "1,450")]}
        return calls("submit_cells", cells=[deposit, pets])

    checker = judge({"pounds": verdict}, otherwise="* supported")
    with ScriptedModel(*script(computed(wrong), checker)) as model:
        result = await assistant_with(model.environment).table("Leases", COLUMNS, sources=leases[0])
    assert texts(result) == [["not found", "not allowed"]]
    assert [text in it["text"] for it in record_of(result)["removed"]] == [True]


async def test_resuming_asks_only_for_the_rows_that_the_model_did_not_write(assistant_with, leases):
    broke = fails(402, "No credit.", code="insufficient_quota")
    with ScriptedModel(broke.when("Alder Road", tool="submit_cells"), *script()) as model:
        cut = await assistant_with(model.environment).table("Leases", COLUMNS, sources=leases[1])
        assert (cut.status, texts(cut)) == ("partial", [["900 pounds", "not found"]])
        assert record_of(cut)["model"] is None
        model.requests.clear()
        whole = await assistant_with(model.environment).resume()
    assert (whole.status, whole.report) == ("complete", cut.report)
    assert record_of(whole)["model"] == "scripted"
    assert ["submit_wordings" in it.tools for it in model.requests].count(True) == 0


async def test_no_run_takes_away_what_another_has_added_meanwhile(assistant_with, leases):
    with ScriptedModel(*script()) as model:
        assistant = assistant_with(model.environment)
        cut = await assistant.table("Leases", COLUMNS[:1], sources=leases[0], max_tokens=1)
        assert (cut.status, cut.cause, texts(cut)) == ("partial", "budget", [["1,450 pounds"]])
        queued = await assistant.submit_table(cut.report, sources=leases[1])
        await assistant.table(cut.report, COLUMNS[1:])
        later = await assistant.resume(queued.id)
        model.requests.clear()
        whole = await assistant.resume(cut.run, max_tokens=100_000)
        assert not model.requests
    both = [["1,450 pounds", "not allowed"], ["900 pounds", "not found"]]
    assert (whole.status, whole.report, texts(whole)) == ("complete", cut.report, both)
    assert texts(later) == both


async def test_a_cell_filled_by_hand_stays_and_has_no_other_cells_quote(assistant, leases):
    path = (await assistant.table("Leases", ["Pets"], sources=leases)).report
    path.write_text(path.read_text("utf-8").replace("| not found |", "| One cat |"), "utf-8")
    await assistant.table(path, ["Deposit"])
    written = (await assistant.export(path, "csv")).read_text("utf-8-sig")
    _, _, own = csv.reader(written.splitlines())
    assert own[1:4] == ["One cat (not checked)", "900 pounds", ""] and "900 pounds" in own[4]


async def test_a_broken_file_costs_only_its_row(assistant, leases, tmp_path):
    (broken := tmp_path / "cedar.pdf").write_bytes(b"%PDF-1.7 and no more")
    result = await assistant.table("Leases", COLUMNS[:1], sources=[broken, leases[1]])
    assert (result.status, texts(result)) == ("partial", [["not read"], ["900 pounds"]])
    assert "cedar.pdf" in result.message


async def test_a_named_row_does_not_borrow_from_anothers_document(assistant, leases):
    rows = ["Alder", "Birch", "Cedar"]
    result = await assistant.table("Leases", COLUMNS, rows=rows, sources=leases)
    assert [row[0] for row in texts(result)] == ["900 pounds", "1,450 pounds", "not found"]
    assert [row[1] == "not found" for row in texts(result)] == [True, False, True]


async def test_rows_are_researched_on_the_web(assistant_with):
    with ScriptedModel(*script()) as model:
        assistant = assistant_with(model.environment)
        result = await assistant.table("Barrages", ["Turbines"], rows=["Marrow Bay barrage"])
    assert texts(result) == [["16 bulb turbines"]]
    assert result.evidence[0].passage.source.url.startswith("http://")
    assert "Marrow Bay barrage Turbines" in result.searched


async def test_an_update_fills_again_what_changed_and_leaves_out_what_was_forgotten(
    assistant, leases
):
    result = await assistant.table("Leases", COLUMNS[:1], sources=leases)
    leases[1].write_text(leases[1].read_text().replace("900", "1,025"))
    updated = await assistant.update(result.report)
    assert texts(updated) == [["1,450 pounds"], ["1,025 pounds"]]
    assert [(it.before.text[-10:], it.after.text[-12:]) for it in updated.changes] == [
        ("900 pounds", "1,025 pounds")
    ]

    forgotten = await assistant.forget(str(leases[0]))
    assert result.report in forgotten.reports
    stored = assistant.library.archive.column(
        "SELECT cell FROM cells UNION SELECT result FROM runs"
    )
    assert "1,450" not in json.dumps(stored)
    assert texts(await assistant.update(result.report)) == [["1,025 pounds"]]


@pytest.mark.parametrize(
    ("columns", "options", "told"),
    [
        ([], {"rows": ["A"]}, "needs a column"),
        (["Price"], {}, "needs rows"),
        ([" "], {"rows": ["A"]}, "column is empty"),
        (["Price"], {"sources": "https://example.org/", "web": True}, "that document alone"),
        (["Price"], {"rows": map(str, range(501))}, "limited to 500 rows"),
        (["Price"], {"rows": ["A"], "depth": "deep"}, "no option 'depth'"),
    ],
)
async def test_a_mistake_is_told_before_a_run_begins(assistant, columns, options, told):
    with pytest.raises(UsageError, match=told):
        await assistant.table("Things", columns, **options)
    assert await assistant.runs() == []


async def test_the_editor_has_many_things_compared(assistant_with):
    def write(request):
        name = re.search(r"Marrow Bay, Turbines: 16 bulb turbines \[(E\d+)\]", request.last)[1]
        assert "Zorbia, Turbines: not found" in request.last
        return says(f"The barrage has 16 bulb turbines [{name}].")

    asks = calls("compare", things=["Marrow Bay", "Zorbia"], aspects=["Turbines"])
    nothing = calls("submit_cells", cells=[]).when("Row: Zorbia").always()
    research = team.script(report=[asks, computed(write)], notes=calls("finish").always())
    with ScriptedModel(nothing, *script(), *research) as model:
        result = await assistant_with(model.environment).research("The Marrow Bay tidal barrage")
    assert team.published(result) == ["The barrage has 16 bulb turbines."]


async def test_a_client_of_the_mcp_server_gets_the_cells(assistant, leases):
    async with Client(build_server(assistant, [leases[0].parent])) as client:
        asked = {"subject": "Leases", "columns": ["Deposit"], "sources": [str(leases[1])]}
        got = (await client.call_tool("table", asked)).structured_content
    assert got["table"]["rows"][0]["cells"][0]["text"] == "900 pounds"
    assert "deposit of 900 pounds" in got["markdown"]
