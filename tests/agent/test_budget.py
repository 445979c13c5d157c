import asyncio
from types import SimpleNamespace

import pytest

from quoth.agent.budget import Budget
from tests.support.chat import calls, computed, says, trickles

SUBMIT = calls("submit", text="The moon.")


def as_long_as_allowed(request):
    usage = {
        "prompt_tokens": len(request.text) // 4,
        "completion_tokens": request.body["max_tokens"],
    }
    return says("Tides rise.", usage=usage)


@pytest.mark.parametrize(
    ("limit", "option"),
    [({"max_tokens": 5000}, "--max-tokens"), ({"max_cost": 0.05}, "--max-cost")],
)
async def test_calls_at_once_cannot_overshoot(bench, model, limit, option):
    bench.configure(price=(10, 10))
    bench.budget = Budget(**limit)
    model.add(computed(as_long_as_allowed).always())
    written = await asyncio.gather(*(bench.write(str(number)) for number in range(12)))
    assert 4000 < bench.budget.usage.tokens <= 5000
    assert bench.budget.usage.cost <= 0.05
    assert [option in outcome.shortfall.message for outcome, _ in written if outcome.shortfall] == [
        True
    ] * 8


async def test_a_call_waits_for_what_the_others_leave_unspent(bench, model):
    bench.budget = Budget(max_tokens=2000)
    model.add(says("Tides rise.").always())
    written = await asyncio.gather(*(bench.write(str(number)) for number in range(4)))
    assert [outcome.policy for outcome, _ in written] == ["model"] * 4


async def test_research_cannot_spend_the_reserve_for_writing(bench, model):
    bench.budget = Budget(max_tokens=2000)
    model.add(says("Tides rise."))
    assert "Raise --max-tokens" in (await bench.run()).shortfall.message
    assert (await bench.write())[0].handoff == "Tides rise."


async def test_time_runs_out_in_the_middle_of_a_reply(bench, model):
    await bench.models.warm()
    bench.budget = Budget(max_seconds=0.4)
    model.add(trickles().always())
    outcome = await bench.run()
    assert outcome.handoff == "By the rules."
    assert "Raise --max-seconds" in outcome.shortfall.message


async def test_replayed_calls_count_as_used_but_leave_the_limit_whole(bench, model):
    model.add(computed(as_long_as_allowed).always())
    await bench.write("One.")
    bench.budget = Budget(max_tokens=1500)
    assert [(await bench.write(text))[0].policy for text in ("One.", "Two.")] == ["model"] * 2
    assert (bench.budget.usage.calls, bench.budget.spent.calls) == (2, 1)


async def test_a_listed_model_is_priced_with_its_cached_tokens_cheaper(bench, model):
    bench.configure(model="gpt-4o")
    usage = {"prompt_tokens": 400, "completion_tokens": 100}
    cached = usage | {"prompt_tokens_details": {"cached_tokens": 400}}
    model.add(says("One.", usage=usage), says("Two.", usage=cached))
    await bench.write("One.")
    await bench.write("Two.")
    assert [step.usage.cost for step in bench.steps("model")] == pytest.approx([0.002, 0.0015])


async def test_an_unknown_price_is_not_guessed(bench, model):
    model.add(SUBMIT)
    await bench.run()
    assert bench.budget.usage.cost is None


@pytest.mark.parametrize(
    ("owner", "price", "calls"), [("acme", None, 2), ("acme", (1, 1), 4), ("llamacpp", None, 4)]
)
async def test_the_default_limit_of_cost_holds_for_a_model_with_no_price(
    bench, model, owner, price, calls
):
    bench.configure(price=price, context_tokens=200_000)
    model.listing = [{"id": "scripted", "owned_by": owner}]
    model.add(computed(as_long_as_allowed).always())
    written = [(await bench.write(str(number), max_output=30_000))[0] for number in range(4)]
    assert len(model.requests) == calls
    assert bench.budget.usage.counted_cost <= 2
    stopped = [each.shortfall.message for each in written if each.shortfall]
    assert ["$2" in why and "QUOTH_MODEL_PRICE" in why for why in stopped] == [True] * (4 - calls)


def test_the_clock_stops_while_a_person_is_asked(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr("quoth.agent.budget.time", clock)
    now = 0
    budget = Budget(max_seconds=100)
    now = 10
    with budget.paused():
        now = 500
        with budget.paused():
            now = 900
        assert budget.seconds_left == 90
    now = 905
    assert budget.seconds_left == 85
