import json

import pytest
from typer.testing import CliRunner

from quoth.cli import app
from quoth.errors import QuothError, UsageError
from quoth.evals.grading import matches
from tests.support.chat import ScriptedModel, calls, computed, fails, says

CASE = {"input": "Echo Paris.", "expect_tool": "echo", "expect_args": {"value": "paris"}}


@pytest.mark.parametrize(
    ("wanted", "given", "same"),
    [
        ("paris", "Paris, France", True),
        ("P1", "P10", False),
        ("Troms", "Tromsø", False),
        ("上海", "上海市", True),
        (3, "3", True),
        (["a"], ["b", "a"], True),
        ({"a": 1}, {"b": 1}, False),
    ],
)
def test_arguments_match_by_what_they_hold(wanted, given, same):
    assert matches(wanted, given) is same


@pytest.mark.parametrize(
    ("changes", "turns", "reason"),
    [
        ({"expect_contains": "DONE"}, [calls("echo", value="Paris")], None),
        ({}, [calls("today")], "expected echo, but it called today"),
        ({}, [calls("echo", value="Rome")], '"Rome"'),
        ({}, [calls("echo", value="Paris", loud=True)], "its call of echo failed"),
        ({"expect_contains": ["done", "Paris"]}, [calls("echo", value="Paris")], "lacks 'Paris'"),
        (
            {"expect_tool": ["today", "echo"]},
            [calls("echo", value="Paris"), calls("today")],
            "then",
        ),
        (
            {"expect_tool": ["calculate", "echo"]},
            [calls("calculate"), calls("echo", value="Paris")],
            "its call of calculate failed",
        ),
        ({"expect_tool": None, "expect_args": {}}, [calls("today")], "with no tool"),
        ({"expect_tool": "send", "expect_args": {}}, [calls("send", text="x")], None),
    ],
)
async def test_each_failure_has_its_reason(home, changes, turns, reason):
    home.plugin()
    with ScriptedModel(*turns, says("Done.")) as model:
        card = await home.assistant(model).eval(home.write("cases.json", [CASE | changes]))
    (case,) = card.setups[0].cases
    assert card.passed is (reason is None) and (reason or "") in " ".join(case.reasons)
    assert case.steps == len(turns) + 1 and case.tokens > 0 and "send x" not in home.log


@pytest.mark.parametrize("option", ["--with-cards", "--with-descriptions", "--with-model"])
def test_two_set_ups_are_compared_side_by_side(home, monkeypatch, option):
    home.plugin()
    home.role("helper", "tools: [echo, today]\nmodel: usual")
    home.write("other/helper.md", "---\ntools: [echo, today]\n---\nbetter")
    others = {
        "--with-cards": home.root / "other",
        "--with-descriptions": home.write("words.json", {"echo": "better"}),
        "--with-model": "better",
    }
    cases = str(home.write("cases.json", [CASE | {"role": "helper", "max_turns": 1}]))

    def reply(request):
        return calls("echo", value="Paris") if "better" in str(request.body) else calls("today")

    with ScriptedModel(computed(reply).always()) as model:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        compared = CliRunner().invoke(app, ["eval", cases, option, str(others[option])])
        alone = CliRunner().invoke(app, ["eval", cases, "--json"])
    assert compared.exit_code == 0 and "FAIL today pass echo" in " ".join(compared.stdout.split())
    assert alone.exit_code == 1 and json.loads(alone.stdout)["setups"][0]["pass_rate"] == 0


async def test_an_outage_is_no_score_and_finished_cases_are_not_run_again(home):
    cases = home.write("cases.json", [{"input": word, "expect_contains": word} for word in "ab"])
    with ScriptedModel(says("a"), fails(401)) as model:
        with pytest.raises(QuothError):
            await home.assistant(model).eval(cases)
        model.add(says("b"))
        assert (await home.assistant(model).resume()).answer == "current: 100% passed"


@pytest.mark.parametrize(
    ("case", "fault"),
    [
        ({"input": "x"}, "expects nothing"),
        ({"input": "x", "expect_tools": "today"}, "Did you mean `expect_tool`?"),
        ({"input": "x", "expect_tool": "todey"}, "Did you mean `today`?"),
        ({"input": "x", "expect_tool": "today", "role": "ghost"}, "no role `ghost`"),
        ({"input": "x", "expect_tool": "look", "role": "editor"}, "under `evidence`"),
    ],
)
async def test_a_mistake_in_a_case_is_caught_before_any_call(home, case, fault):
    cases = home.write("cases.json", [{"input": "x", "expect_contains": "x"}, case])
    with ScriptedModel() as model, pytest.raises(UsageError) as error:
        await home.assistant(model).eval(cases)
    assert fault in str(error.value) and "cases.json: cases.2" in str(error.value)


async def test_the_editor_can_be_tried_on_each_of_its_tasks(home):
    usual = {"role": "editor", "input": "Why tides?", "evidence": "The moon causes tides."}
    cases = [
        usual | {"task": task, "expect_contains": "moon"} for task in ("plan", "answer", "section")
    ]
    question = {"heading": "Cause", "question": "Is it the moon?", "queries": ["tides"]}
    plan = calls("submit_plan", title="Tides", questions=[question])
    with ScriptedModel(plan, says("The moon [E1].").always()) as model:
        assert (await home.assistant(model).eval(home.write("cases.json", cases))).passed
