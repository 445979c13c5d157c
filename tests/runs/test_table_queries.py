"""A total over a long table, from the editor's query to `verify` and `update`."""

import json
import re

from tests.support.chat import ScriptedModel, calls, computed, says
from tests.support.judge import judge
from tests.support.team import is_report, published, script

SQL = 'SELECT SUM("Amount") AS total FROM t WHERE "Region" = \'North\''
QUESTION = {"heading": "North", "question": "What was sold in the North?", "queries": ["North"]}


def ask(request):
    [tool] = (it["function"] for it in request.body["tools"] if "query" in it["function"]["name"])
    return calls("query_table", id=re.search(r"(E\d+) \(900 rows", tool["description"])[1], sql=SQL)


def write(request):
    name, total = re.search(r"\[(E\d+)\].*\ntotal\n(\d+)", request.last).groups()
    return says(f"Orders from the North came to {int(total):,} [{name}].")


async def test_a_total_is_cited_with_its_query_and_got_again(assistant_with, tmp_path):
    orders = tmp_path / "orders.csv"
    lines = (f"A{n},{('North', 'South', 'West')[n % 3]},{n}" for n in range(900))
    orders.write_text("Order,Region,Amount\n" + "\n".join(lines))
    replies = script(
        plan=calls("submit_plan", title="Orders", questions=[QUESTION]),
        report=[computed(ask), computed(write)],
        judge=judge(otherwise="* supported"),
        notes=calls("finish").always(),
    )
    with ScriptedModel(*replies) as model:
        assistant = assistant_with(model.environment)
        result = await assistant.research("Total amount of North orders", sources=[str(orders)])

    assert published(result) == ["Orders from the North came to 134,550."]
    assert next(filter(is_report, model.requests)).text.count("Order\tRegion") <= 8
    assert any(SQL in it.text for it in model.requests if "submit_verdicts" in it.tools)
    assert f"query over 900 rows: {SQL}" in result.report.read_text(encoding="utf-8")
    assert "query over 900 rows" in result.report.with_suffix(".html").read_text(encoding="utf-8")
    assistant = assistant_with()
    assert (await assistant.verify(result.report)).ok

    files = (result.report, result.report.with_suffix(".json"))
    honest = [path.read_text(encoding="utf-8") for path in files]
    for path, text in zip(files, honest, strict=True):
        path.write_text(re.sub("134(,?)550", r"134\g<1>551", text), encoding="utf-8")
    assert [it.verdict for it in (await assistant.verify(result.report)).sentences] == [
        "contradicted"
    ]
    for path, text in zip(files, honest, strict=True):
        path.write_text(text, encoding="utf-8")

    orders.write_text(orders.read_text() + "\nB1,North,70000")
    assert [it.quote for it in (await assistant.verify(result.report, live=True)).gone] == [
        "total 134550"
    ]
    mended = calls("submit_repairs", repairs=[]).when("failed their check").always()
    with ScriptedModel(mended, judge(otherwise="* supported"), says("NONE").always()) as model:
        updated = await assistant_with(model.environment).update(result.report)
    assert "134,550" in updated.changes[0].before.text
    evidence = json.loads(files[1].read_text(encoding="utf-8"))["evidence"]
    assert "204550" in json.dumps(evidence)


async def test_a_run_with_no_table_is_not_offered_the_tool(assistant_with):
    with ScriptedModel(*script()) as model:
        await assistant_with(model.environment).research("The Marrow Bay tidal barrage")
    [request] = filter(is_report, model.requests)
    assert "calculate" in request.tools
    assert "query_table" not in request.tools
