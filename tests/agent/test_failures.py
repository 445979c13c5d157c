"""Servers that refuse, break or stall."""

import asyncio
import socket
import threading

import pytest

from quoth.errors import UsageError
from tests.support.chat import calls, computed, fails, replies, responds, says, streams, trickles

SUBMIT = calls("submit", text="The moon.")
HALF = {"choices": [{"delta": {"content": "Tides rise. They"}}]}
USELESS = [
    (says(""), "an empty reply"),
    (says("<think>Hm.</think>"), "an empty reply"),
    (says("Tides rise when", finish="length"), "an empty reply"),
    (responds(200, "<html>Sign in</html>", {"Content-Type": "text/html"}), "a web page"),
    (responds(200, {"choices": None}), "no message"),
    (responds(200, {"choices": "many"}), "the wrong shape"),
    (responds(200, [1]), "not a reply"),
    (responds(200, {"error": {"message": "Upstream broke."}}), "Upstream broke"),
    (streams([HALF]), "stopped in the middle"),
    (streams([HALF, "{"]), "not JSON"),
    (streams([HALF, {"error": {"message": "Out of memory."}}]), "Out of memory"),
    (replies({"content": "Tides rise."}, "error"), "stopped in the middle"),
    (fails(500, "It broke."), "answered 500 (It broke)"),
    (responds(502, "<html>Bad gateway</html>"), "answered 502 (a web page)"),
]


@pytest.mark.parametrize(("useless", "cause"), USELESS)
async def test_a_useless_reply_is_retried_twice_and_then_named(bench, model, useless, cause):
    model.add(useless, useless, useless)
    outcome, _ = await bench.write()
    assert (outcome.handoff, outcome.policy) == ("By the rules.", "rules")
    assert cause in outcome.shortfall.message


async def test_a_retry_starts_the_text_afresh_and_both_attempts_are_paid_for(bench, model):
    model.add(streams([HALF]), says("Tides fall."))
    outcome, streamed = await bench.write()
    assert (outcome.handoff, streamed[-1], outcome.shortfall) == (
        "Tides fall.",
        "Tides fall.",
        None,
    )
    assert bench.steps("model")[0].usage == bench.budget.usage
    assert bench.budget.usage.calls == 2


@pytest.mark.parametrize("name", ["temperature", "tool_choice", "response_format", "max_tokens"])
async def test_a_refused_parameter_is_dropped_and_that_is_remembered(bench, model, name):
    bench.configure(temperature=0, api="text" if name == "response_format" else "auto")
    refusal = responds(400, [{"error": {"message": f"Unsupported parameter: '{name}'."}}])
    model.add(refusal.when(test=lambda request: name in request.body), SUBMIT, SUBMIT)
    await bench.run("One.")
    await bench.run("Two.")
    assert [name in request.body for request in model.requests] == [True, False, False]
    assert ("max_completion_tokens" in model.requests[-1].body) == (name == "max_tokens")


async def test_a_server_that_cannot_stream_is_asked_for_whole_replies(bench, model):
    refusal = fails(400, "You must be verified to stream this model.", param="stream")
    model.add(refusal, says("Tides rise."))
    assert (await bench.write())[0].handoff == "Tides rise."
    assert set(model.requests[-1].body) == {"model", "messages", "max_tokens"}


async def test_a_refusal_that_teaches_nothing_is_not_retried(bench, model):
    model.add(fails(400, "Your prompt was flagged."))
    assert "answered 400 (Your prompt was flagged)" in (await bench.run()).shortfall.message


@pytest.mark.parametrize("on_text", [None, print])
async def test_a_reply_that_trickles_meets_a_deadline_once(bench, model, on_text):
    bench.configure(timeout=0.3)
    model.add(trickles())
    for prompt in ("One.", "Two."):
        outcome = await bench.run(prompt, on_text=on_text)
        assert outcome.handoff == "By the rules."
        assert "raise QUOTH_MODEL_TIMEOUT" in outcome.shortfall.message


async def test_a_reply_that_floods_is_abandoned(bench, model):
    model.add(streams([HALF] * 100).always())
    assert "far past its limit" in (await bench.write(max_output=10))[0].shortfall.message


async def test_a_model_that_always_fails_is_soon_left_alone(bench, model):
    model.add(fails(500).always())
    troubles = {(await bench.run(str(number))).shortfall.message for number in range(5)}
    assert len(model.requests) == 6
    assert len(troubles) == 1


async def test_a_server_that_is_not_running_is_named(bench):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        bench.configure(base_url=f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
        trouble = (await bench.run()).shortfall.message
    assert "could not be reached" in trouble
    assert "OPENAI_BASE_URL" in trouble


@pytest.mark.parametrize(
    ("refusal", "remedy"),
    [
        (fails(401, "Incorrect API key provided: sk-secret-123."), "Set OPENAI_API_KEY"),
        (responds(400, [{"error": {"message": "API key not valid."}}]), "Set OPENAI_API_KEY"),
        (fails(404, "The model `x` does not exist."), "Set QUOTH_MODEL to one of: other"),
        (fails(400, "Model Not Exist"), "Set QUOTH_MODEL"),
        (fails(429, "You exceeded your quota.", code="insufficient_quota"), "Add credit"),
        (fails(402, "Insufficient Balance"), "Add credit"),
        (responds(404, "404 page not found"), "OPENAI_BASE_URL, which usually ends in /v1"),
    ],
)
async def test_wrong_settings_stop_a_run_at_once(bench, model, refusal, remedy):
    bench.configure(api_key="sk-secret-123")
    model.listing = [{"id": "other"}]
    model.add(refusal)
    with pytest.raises(UsageError, match=remedy) as raised:
        await bench.run()
    assert "secret" not in f"{raised.value} {bench.journal.steps}"


async def test_a_quota_spent_in_mid_run_leaves_the_work_to_the_rules(bench, model):
    model.add(calls("search", query="moon"), fails(429, "No.", code="insufficient_quota"))
    outcome = await bench.run()
    assert outcome.handoff == "By the rules."
    assert "Add credit" in outcome.shortfall.message


async def test_a_rate_limit_narrows_the_calls_until_all_are_served(bench, model):
    one_at_a_time = threading.Lock()

    def answer(request):
        if not one_at_a_time.acquire(blocking=False):
            return fails(429, "Rate limit reached.", {"Retry-After": "0.05"})
        model.closing.wait(0.02)
        one_at_a_time.release()
        return SUBMIT

    model.add(computed(answer).always())
    outcomes = await asyncio.gather(*(bench.run(str(number)) for number in range(8)))
    assert {outcome.handoff for outcome in outcomes} == {"The moon."}


async def test_a_wait_that_is_too_long_is_not_waited(bench, model):
    model.add(fails(429, "Slow down.", {"Retry-After": "3600"}))
    assert "Wait a while" in (await bench.run()).shortfall.message


async def test_a_one_slot_server_gets_one_call_at_a_time(bench, model):
    slot = threading.Lock()

    def answer(request):
        assert slot.acquire(blocking=False)
        model.closing.wait(0.02)
        slot.release()
        return SUBMIT

    model.listing = [{"id": "scripted", "owned_by": "llamacpp"}]
    model.add(computed(answer).always())
    await asyncio.gather(*(bench.run(str(number)) for number in range(4)))
    assert (len(model.requests), bench.budget.usage.cost) == (4, 0)


async def test_a_call_that_timed_out_in_the_servers_queue_is_made_again(bench, model):
    bench.configure(timeout=1)
    model.add(trickles(), SUBMIT, SUBMIT)
    outcomes = await asyncio.gather(bench.run("One."), bench.run("Two."))
    assert [outcome.handoff for outcome in outcomes] == ["The moon."] * 2


async def test_a_local_writer_gets_one_call_and_then_no_tools(bench, model):
    model.listing = [{"id": "scripted", "owned_by": "llamacpp"}]
    model.add(calls("search", query="tides"), says("The moon."))

    outcome, _ = await bench.write(tools=bench.tools, self_contained=True)

    first, second = model.requests
    assert (first.tools, first.body["parallel_tool_calls"]) == (["search"], False)
    assert (second.tools, outcome.handoff) == ([], "The moon.")
