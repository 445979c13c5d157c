import pytest

from quoth.errors import UsageError
from tests.support.chat import ScriptedModel, calls, computed, fails, says
from tests.support.judge import judge
from tests.support.site import TOPIC, UNANSWERABLE_TOPIC
from tests.support.team import (
    MUDFLATS,
    QUESTIONS,
    TURBINES,
    WORKS,
    by_sections,
    cites,
    id_of,
    published,
    record_of,
    report,
    script,
)


async def test_three_roles_write_a_checked_report_and_a_note(assistant_with, workspace):
    with ScriptedModel(*script()) as model:
        key = {"OPENAI_API_KEY": "sk-very-secret"}
        result = await assistant_with(model.environment | key).research(TOPIC)

    record = record_of(result)
    assert published(result) == [f"{text}." for text in (WORKS, WORKS, TURBINES, MUDFLATS)]
    assert {sentence["verdict"] for sentence in record["sentences"]} == {"supported"}
    assert (result.status, result.answer, record["model"]) == ("complete", f"{WORKS}.", "scripted")
    assert result.usage.calls == len(model.requests)
    assert TURBINES in result.notes[0].read_text(encoding="utf-8")
    files = (path for path in workspace.root.rglob("*") if path.is_file())
    assert not any(b"sk-very-secret" in path.read_bytes() for path in files)


async def test_a_changed_number_is_repaired_and_recorded(assistant_with):
    replies = script(
        report=report(wildlife=f"{MUDFLATS.replace('28', '82')} {{28 percent}}."),
        repair=cites(f"<5> {MUDFLATS} {{28 percent}}."),
    )
    with ScriptedModel(*replies) as model:
        result = await assistant_with(model.environment).research(TOPIC)

    assert f"{MUDFLATS}." in published(result)
    assert [each["outcome"] for each in record_of(result)["removed"]] == ["repaired"]
    assert "82 percent" not in result.report.read_text(encoding="utf-8")


async def test_the_editor_calculates_and_cites_its_working(assistant_with):
    def write(request):
        cited = id_of(request, "16 bulb")
        return says(
            f"{WORKS} [{id_of(request, 'ebb tide')}]. "
            f"The barrage's bulb turbines have a capacity of 12 megawatts each [{cited}][C1]."
        )

    replies = script(
        report=[calls("calculate", expression="192 / 16"), computed(write)],
        judge=judge({"12 megawatts": "* reasoned"}),
    )
    with ScriptedModel(*replies) as model:
        result = await assistant_with(model.environment).research(TOPIC)

    assert record_of(result)["calculations"] == [
        {"id": "C1", "expression": "192 / 16", "result": "12"}
    ]
    assert any("12 megawatts each" in text for text in published(result))


async def test_the_editor_sends_a_question_back(assistant_with, site):
    asked = calls("request_research", question="How is Orlen cheese ripened?", query="Orlen cheese")
    fact = "The wheels ripen in slate caves for at least fourteen months"
    with ScriptedModel(*script(report=[asked, cites(f"{fact} {{slate caves}}.")])) as model:
        assistant = assistant_with(model.environment)
        result = await assistant.research(TOPIC)

    assert "Orlen cheese" in site.queries
    assert f"{fact}." in published(result)
    assert "FollowUp" in [step.name for step in await assistant.trace(result.run)]


async def test_a_section_with_nothing_to_say_becomes_a_gap(assistant_with):
    with ScriptedModel(*by_sections(wildlife=says("NONE"))) as model:
        plan = [each["question"] for each in QUESTIONS]
        result = await assistant_with(model.environment).research(TOPIC, plan=plan)

    assert record_of(result)["gaps"] == [QUESTIONS[1]["question"]]


async def test_when_the_editor_finds_no_answer_nothing_is_kept(assistant_with):
    with ScriptedModel(*script(report=says("NONE."))) as model:
        assistant = assistant_with(model.environment)
        result = await assistant.research(TOPIC)

    assert (result.status, result.report, await assistant.notes()) == ("no_evidence", None, [])


async def test_a_report_of_inventions_gives_way_to_quotes(assistant_with):
    invention = says("Penguins from Antarctica now run 73 casinos [E99].")
    with ScriptedModel(*script(report=invention, repair=says("1. NONE").always())) as model:
        result = await assistant_with(model.environment).research(TOPIC)

    assert "Penguins" not in result.report.read_text(encoding="utf-8")
    assert "quote" in {sentence["kind"] for sentence in record_of(result)["sentences"]}


async def test_a_spent_budget_gives_a_partial_report_that_resume_completes(assistant_with, site):
    with ScriptedModel(*script()) as model:
        assistant = assistant_with(model.environment)
        partial = await assistant.research(TOPIC, max_tokens=2600)
        notice, fetched = record_of(partial)["partial"], site.fetched.copy()
        partial.report.write_text("My own remarks.")
        finished = await assistant.resume(max_tokens=100_000)

    assert (partial.status, finished.status) == ("partial", "complete")
    assert "--max-tokens" in notice
    assert partial.usage.tokens <= 2600
    [kept] = partial.report.parent.glob("earlier/*.md")
    assert kept.read_text() == "My own remarks."
    assert (finished.report, site.fetched) == (partial.report, fetched)
    assert f"{TURBINES}." in published(finished)


async def test_finding_nothing_with_a_spent_budget_is_a_failure_to_resume(assistant_with):
    with ScriptedModel() as model:
        result = await assistant_with(model.environment).research(UNANSWERABLE_TOPIC, max_tokens=9)

    assert result.status == "failed" and "--max-tokens" in result.message


async def test_a_wrong_key_stops_the_run_before_any_search(assistant_with, site):
    with ScriptedModel(fails(401)) as model, pytest.raises(UsageError, match="OPENAI_API_KEY"):
        await assistant_with(model.environment).research(TOPIC)
    assert site.requests == []


async def test_the_users_plan_keeps_its_questions(assistant_with, site):
    lines = ["When do the turbines generate power?", "Which birds lost their mudflats?"]
    with ScriptedModel(*by_sections()) as model:
        await assistant_with(model.environment).research(TOPIC, plan=lines)

    asked = [each.text for each in model.requests if "submit_findings" in each.tools]
    assert all(any(line in text for text in asked) for line in lines)


async def test_pages_that_a_run_has_just_read_are_not_its_memory(assistant):
    run = await assistant.submit(TOPIC)
    await assistant.research(TOPIC)

    steps = await assistant.trace((await assistant.resume(run.id)).run)

    assert {str(step.output) for step in steps if step.name == "recall"} == {"[]"}


async def test_research_for_a_plan_that_was_refused_leaves_no_trace(assistant_with):
    stray = {"heading": "Cheese", "question": "How is Orlen cheese made?", "queries": ["Orlen"]}
    plans = [
        calls("submit_plan", questions=[stray, *QUESTIONS, {"heading": "Unfinished"}], title="A"),
        calls("submit_plan", questions=QUESTIONS, title="The Marrow Bay barrage"),
    ]
    with ScriptedModel(*script(plan=plans)) as model:
        assistant = assistant_with(model.environment)
        result = await assistant.research(TOPIC)

    handed = [step.name for step in await assistant.trace(result.run) if step.kind == "handoff"]
    assert handed.index("Assignment") < handed.index("Plan")
    assert "Orlen" not in str(record_of(result)["searched"])
    assert f"{MUDFLATS}." in published(result)
