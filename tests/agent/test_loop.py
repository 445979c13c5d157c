import asyncio

import pytest

from quoth.agent.messages import Call
from quoth.agent.toolbox import MAX_CALLS_AT_ONCE
from quoth.agent.tools import Tool
from quoth.errors import PassingToolError, ToolError
from quoth.records.steps import Usage
from tests.support.bench import rules
from tests.support.chat import calls, calls_all, computed, fails, says

SEARCH = calls("search", query="moon")
SUBMIT = calls("submit", text="The moon.")


async def test_a_role_calls_tools_until_it_hands_off(bench, model):
    model.add(SEARCH, SUBMIT.when("Something about moon"))
    outcome = await bench.run()
    assert (outcome.handoff, outcome.policy, outcome.shortfall) == ("The moon.", "model", None)
    assert [(step.kind, step.name) for step in bench.journal.steps.values()] == [
        ("model", "scripted"),
        ("tool", "search"),
        ("model", "scripted"),
        ("tool", "submit"),
        ("handoff", "stop"),
    ]
    assert [event.text for event in bench.events] == ["search: moon", "submit"]


async def test_each_prompt_starts_with_the_one_before_so_that_it_can_be_cached(bench, model):
    model.add(SEARCH, calls("search", query="sun"), SUBMIT)
    await bench.run(max_turns=3)
    first, second, third = model.requests
    assert second.messages[:2] == first.messages
    assert third.messages[:4] == second.messages
    assert first.body["tools"] == third.body["tools"]
    assert third.last.endswith("Last turn. To finish, call submit.")


async def test_calls_run_at_once_are_observed_in_order_and_precede_the_final_one(bench, model):
    both, seen = asyncio.Barrier(2), []

    async def meet(name: str) -> str:
        await both.wait()
        await asyncio.sleep(0.01 if name == "slow" else 0)
        return name

    async def finish() -> list[str]:
        return list(seen)

    model.add(calls_all(("finish", {}), ("meet", {"name": "slow"}), ("meet", {"name": "quick"})))
    outcome = await bench.run(
        tools=[Tool.of(meet), Tool.of(finish, final=True)],
        observe=lambda call, name: seen.append(name) or name,
    )
    assert outcome.handoff == ["slow", "quick"]


async def test_opening_calls_are_told_as_text_since_the_provider_did_not_sign_them(bench, model):
    model.add(SUBMIT.when('Result of search({"query":"sun"}):\n[E1] Something about sun.'))
    await bench.run(opening=[Call("search", {"query": "sun"})])
    assert [message["role"] for message in model.requests[0].messages] == ["system", "user"]


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        (calls("browse", url="x"), "no tool called 'browse'. Use one of: search, submit."),
        (calls("search", query="moon", limit="many"), "limit: Input should be a valid integer"),
        (says("It is the moon."), "Use a tool. To finish, call submit."),
    ],
)
async def test_a_mistake_gets_a_result_that_says_what_to_do(bench, model, mistake, told):
    model.add(SEARCH, mistake, SUBMIT.when(told))
    assert (await bench.run()).handoff == "The moon."


async def test_mistakes_are_borne_only_so_often(bench, model):
    model.add(calls("browse").always())
    outcome = await bench.run()
    assert (outcome.handoff, outcome.policy, outcome.shortfall) == ("By the rules.", "rules", None)
    assert len(model.requests) == 3


async def test_a_repeat_gets_the_earlier_answer_and_then_ends_the_turn(bench, model):
    model.add(SEARCH.always())
    await bench.run()
    assert bench.searched == ["moon"]
    assert len(model.requests) == 3
    assert model.requests[-1].last.endswith("Its result was:\n[E1] Something about moon.")
    assert bench.steps("handoff")[0].output == "kept repeating its calls"


async def test_a_refused_call_may_succeed_later(bench, model):
    def conclude() -> str:
        if not bench.searched:
            raise ToolError("Search first.")
        return "Concluded."

    model.add(calls("conclude"), SEARCH.when("Search first."), calls("conclude"))
    outcome = await bench.run(tools=[bench.tools[0], Tool.of(conclude, final=True)])
    assert outcome.handoff == "Concluded."


async def test_the_rules_carry_on_after_the_limit_of_turns(bench, model):
    model.add(computed(lambda request: calls("search", query=str(len(request.text)))).always())
    outcome = await bench.run(max_turns=2, then=rules(Call("search", {"query": "sun"})))
    assert (outcome.handoff, outcome.shortfall) == (None, None)
    assert [step.output for step in bench.steps("handoff")] == [
        "reached its limit of 2 turns",
        "had nothing more to do",
    ]


async def test_a_flood_of_calls_is_capped(bench, model):
    flood = [("search", {"query": str(number)}) for number in range(MAX_CALLS_AT_ONCE + 1)]
    model.add(calls_all(*flood), SUBMIT.when(f"at most {MAX_CALLS_AT_ONCE} calls"))
    await bench.run()
    assert len(bench.searched) == MAX_CALLS_AT_ONCE


async def test_a_tool_for_the_rules_is_out_of_the_models_reach(bench, model):
    def quote() -> str:
        return "Quoted."

    model.add(calls("quote"))
    tools = [*bench.tools, Tool.of(quote, final=True, offered=False)]
    outcome = await bench.run(tools=tools, max_turns=1, then=rules(Call("quote", {})))
    assert model.requests[0].tools == ["search", "submit"]
    assert (outcome.handoff, outcome.policy) == ("Quoted.", "rules")


async def test_a_bug_in_a_tool_keeps_its_traceback(bench, model):
    def divide() -> float:
        return 1 / 0

    model.add(calls("divide"))
    with pytest.raises(ZeroDivisionError):
        await bench.run(tools=[Tool.of(divide)])


async def test_a_resumed_loop_repeats_nothing_and_gets_typed_results(bench, model):
    seen = []

    async def count(query: str) -> Usage:
        bench.searched.append(query)
        return Usage(calls=7)

    options = {
        "tools": [Tool.of(count), bench.tools[1]],
        "observe": lambda call, usage: seen.append(usage) or "Counted.",
    }
    model.add(calls("count", query="moon"), SUBMIT)
    first, steps, usage = await bench.run(**options), dict(bench.journal.steps), bench.budget.usage
    await bench.restart()
    assert await bench.run(**options) == first
    assert (bench.searched, seen) == (["moon"], [Usage(calls=7)] * 2)
    assert (bench.journal.steps, bench.budget.usage) == (steps, usage)


async def test_on_resume_the_model_redoes_what_the_rules_finished(bench, model):
    model.add(SEARCH, *[fails(500)] * 3)
    assert (await bench.run()).policy == "rules"
    await bench.restart()
    model.add(SUBMIT.when("Something about moon"))
    outcome = await bench.run()
    assert (outcome.handoff, outcome.shortfall, bench.searched) == ("The moon.", None, ["moon"])


async def test_an_interrupted_side_effect_is_not_repeated_unasked(bench, model):
    sent = asyncio.Queue()

    async def send() -> None:
        await sent.put("letter")
        await asyncio.Event().wait()

    tools = [Tool.of(send, side_effects=True), bench.tools[1]]
    model.add(calls("send"), SUBMIT.when("may or may not have taken effect"))
    running = asyncio.create_task(bench.run(tools=tools))
    await sent.get()
    running.cancel()
    assert (await bench.run(tools=tools)).handoff == "The moon."
    assert sent.empty()


@pytest.mark.parametrize(("error", "tries"), [(ToolError, 1), (PassingToolError, 2)])
async def test_on_resume_only_a_fault_that_may_have_passed_is_tried_again(
    bench, model, error, tries
):
    def fetch() -> str:
        bench.searched.append("moon")
        raise error("No luck.")

    model.add(calls("fetch"), SUBMIT)
    for _ in range(2):
        await bench.run(tools=[Tool.of(fetch), bench.tools[1]])
    assert len(bench.searched) == tries


async def test_a_side_effect_waits_for_its_permit(bench, model):
    async def permit(key, call):
        if call.arguments["query"] == "sun":
            raise ToolError("The user said no.")

    tools = [Tool.of(bench.search, side_effects=True), bench.tools[1]]
    model.add(calls("search", query="sun"), SEARCH.when("The user said no."), SUBMIT)
    await bench.run(tools=tools, permit=permit)
    assert bench.searched == ["moon"]
