"""Replies in the shapes that each provider's manual or tracker shows."""

import asyncio

import pytest

from quoth.agent.probe import probe
from quoth.errors import QuothError, UsageError
from quoth.settings.chat import ChatSettings
from tests.support.chat import calls, chunks, fails, replies, responds, says, streams, tool_call

SUBMIT = calls("submit", text="The moon.")
SEARCH = tool_call("search", '{"query": "moon"}')
ENDING = {"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}


def thinking(tokens, counted):
    """A section that is cut short, since all but 18 tokens of the limit went on thinking."""
    usage = {
        "in the total": {"completion_tokens": 18, "total_tokens": 38 + tokens},
        "in the output": {"completion_tokens": 18 + tokens},
    }
    return says("Tides rise. They", finish="length", usage={"prompt_tokens": 20, **usage[counted]})


@pytest.mark.parametrize("counted", ["in the total", "in the output"])
async def test_a_section_that_hidden_thinking_cut_short_is_given_more_room(bench, model, counted):
    bench.configure(context_tokens=100_000)
    model.add(thinking(982, counted), thinking(4982, counted), says("Tides rise. They fall."))
    assert (await bench.write())[0].handoff == "Tides rise. They fall."
    assert [request.body["max_tokens"] for request in model.requests] == [1000, 5000, 17_000]


async def test_thinking_that_is_only_counted_makes_room_for_later_calls(bench, model):
    usage = {"prompt_tokens": 20, "completion_tokens": 5, "total_tokens": 300}
    model.add(says("Tides rise.", usage=usage), says("Tides fall."))
    await bench.write("One.")
    await bench.write("Two.")
    assert model.requests[1].body["max_tokens"] == 5000


@pytest.mark.parametrize("on_text", [None, len])
async def test_geminis_thought_signature_goes_back_on_its_call(bench, model, on_text):
    signed = SEARCH | {"extra_content": {"google": {"thought_signature": "c2lnbmVk"}}}
    model.add(replies({"tool_calls": [signed]}), SUBMIT)
    await bench.run(on_text=on_text)
    [sent] = model.requests[1].messages[2]["tool_calls"]
    assert sent["extra_content"] == signed["extra_content"]


async def test_a_call_that_gemini_could_not_form_is_asked_for_again_as_it_was(bench, model):
    model.add(replies({}, "function_call_filter: MALFORMED_FUNCTION_CALL"), SUBMIT)
    assert (await bench.run()).handoff == "The moon."
    assert model.requests[1].body == model.requests[0].body


@pytest.mark.parametrize(
    "busy",
    [
        responds(503, [{"error": {"code": 503, "message": "The model is overloaded."}}]),
        fails(402, "Try later.", metadata={"limit_source": "openrouter_in_flight_budget"}),
        fails(503, "This model is currently experiencing high demand."),
        streams([{"error": {"message": "Slow down.", "code": "rate_limit_exceeded"}}]),
        streams([{"type": "error", "error": {"type": "overloaded_error", "message": "Later."}}]),
        streams(
            [{"type": "response.failed", "response": {"error": {"code": "rate_limit_exceeded"}}}]
        ),
    ],
)
async def test_an_overloaded_model_is_waited_for(bench, model, busy):
    model.add(*[busy] * 7, says("Tides rise."))
    outcome, _ = await bench.write()
    assert (outcome.handoff, outcome.shortfall) == ("Tides rise.", None)


async def test_calls_that_fail_in_the_same_moment_do_not_end_the_models_part(bench, model):
    model.add(fails(500).when("Early").always(), SUBMIT)
    await asyncio.gather(*(bench.run(f"Early {number}") for number in range(4)))
    assert (await bench.run("Later")).handoff == "The moon."


async def test_openrouters_404_for_a_tool_choice_is_no_wrong_address(bench, model):
    why = "No endpoints found that support the provided 'tool_choice' value."
    model.add(fails(404, why, code=404), SUBMIT)
    assert (await bench.run()).handoff == "The moon."
    assert model.requests[1].tools and "tool_choice" not in model.requests[1].body


@pytest.mark.parametrize(
    "filtered",
    [
        fails(403, "It requires moderation. Your input was flagged.", metadata={"input": "tools"}),
        fails(403, "Request blocked: prompt injection patterns detected"),
        fails(400, "The response was filtered.", code="content_filter", param="prompt"),
        replies({"content": None}, "content_filter"),
        says("It reads", finish="RECITATION"),
        says("The dose is safe. But", finish="content_filter"),
    ],
)
async def test_a_content_filter_costs_one_call_and_is_named(bench, model, filtered):
    model.add(filtered, SUBMIT)
    assert "Loosen the provider's content filter" in (await bench.run("One.")).shortfall.message
    assert (await bench.run("Two.")).handoff == "The moon."
    assert model.requests[0].body | {"messages": []} == model.requests[1].body | {"messages": []}


@pytest.mark.parametrize(
    "spent",
    [
        fails(402, "Insufficient credits.", metadata={"limit_source": "openrouter_credits"}),
        fails(403, "Budget limit exceeded"),
        fails(429, "Rate limit exceeded: free-models-per-day."),
    ],
)
async def test_openrouters_spent_budgets_are_not_waited_for(bench, model, spent):
    model.add(spent)
    with pytest.raises(UsageError, match="Add credit"):
        await bench.run()


async def test_a_call_that_gemini_wrote_as_text_goes_back_with_a_stand_in_signature(bench, model):
    written = says('{"name": "search", "arguments": {"query": "moon"}}')
    why = "Function call is missing a thought_signature. This is required for tools to work."
    model.add(written, responds(400, [{"error": {"code": 400, "message": why}}]), SUBMIT)
    assert (await bench.run()).handoff == "The moon."
    [sent] = model.requests[2].messages[2]["tool_calls"]
    assert sent["extra_content"]["google"]["thought_signature"].startswith("skip_")


async def test_azure_s_wait_in_milliseconds_comes_before_that_in_seconds(bench, model):
    model.add(fails(429, "Too fast.", {"retry-after-ms": "20", "retry-after": "86400"}), SUBMIT)
    assert (await bench.run()).handoff == "The moon."


async def test_azure_s_address_and_deployment_are_explained(bench, model):
    with pytest.raises(ValueError, match=r"give https://acme\.example/openai/v1"):
        ChatSettings(base_url="https://acme.example/openai/deployments/a?api-version=2025-01-01")
    model.add(fails(404, "The API deployment does not exist.", code="DeploymentNotFound"))
    with pytest.raises(UsageError, match="to the name of your deployment"):
        await bench.run()


async def test_openrouters_fragments_of_reasoning_go_back_whole(bench, model):
    block = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
    sealed = [{"type": "reasoning.encrypted", "data": data, "index": 0} for data in "ab"]
    parts = [block | {"text": "Let"}, block | {"text": " me."}, block | {"signature": "Et8"}]
    events = [{"choices": [{"delta": {"reasoning_details": [it]}}]} for it in parts + sealed]
    model.add(streams([*events, *chunks({"tool_calls": [SEARCH]}), ENDING]), SUBMIT)
    await bench.run(on_text=len)
    whole = block | {"text": "Let me.", "signature": "Et8"}
    assert model.requests[1].messages[2]["reasoning_details"] == [whole, *sealed]


@pytest.mark.parametrize(
    "missing",
    [
        fails(404, "model: claude-none", type="not_found_error"),
        fails(404, "The API deployment does not exist.", code="DeploymentNotFound"),
        fails(404, "No endpoints found for acme/none.", code=404),
    ],
    ids=["Anthropic", "Azure", "OpenRouter"],
)
async def test_an_unknown_model_is_no_wrong_address(bench, model, missing):
    model.add(missing)
    with pytest.raises(UsageError, match="Set QUOTH_MODEL to"):
        await bench.run()


@pytest.mark.parametrize(
    ("status", "why"),
    [
        (400, "Function tools with reasoning_effort are not supported. Use /v1/responses instead."),
        (400, "The requested operation is unsupported."),
        (404, "This model is only supported in v1/responses."),
        (400, "The chatCompletion operation does not work with the specified model."),
    ],
)
async def test_a_gateway_that_wants_the_responses_api_gets_it(bench, model, status, why):
    bench.configure(reasoning_effort="low")
    call = {"type": "function_call", "call_id": "1", "name": "submit", "arguments": {"text": "So."}}
    model.add(
        fails(status, why).when(test=lambda it: "messages" in it.body).always(),
        responds(200, {"output": [call]}).when(test=lambda it: it.path == "/v1/responses").always(),
    )
    outcomes = await asyncio.gather(*(bench.run(str(number)) for number in range(3)))
    assert [outcome.handoff for outcome in outcomes] == ["So."] * 3
    assert model.requests[-1].body["reasoning"] == {"effort": "low"}


async def test_writing_to_the_cache_costs_more(bench, model):
    bench.configure(model="claude-sonnet-4-5")
    details = {"cache_write_tokens": 400}
    usage = {"prompt_tokens": 400, "completion_tokens": 100, "prompt_tokens_details": details}
    model.add(says("One.", usage=usage))
    await bench.write()
    assert bench.budget.usage.cost == pytest.approx((400 * 3.75 + 100 * 15) / 1e6)


OLLAMA = {"/api/version": {"version": "0.30.7"}}
LM_STUDIO = {"/api/v0/models": {"data": [{"id": "qwen", "loaded_context_length": 8192}]}}


@pytest.mark.parametrize(
    ("name", "owner", "pages", "local", "free", "window"),
    [
        ("hf.co/unsloth/qwen:Q4", "unsloth", OLLAMA, True, True, 4096),
        ("qwen:cloud", "library", OLLAMA, False, False, 32_768),
        ("qwen", "organization_owner", LM_STUDIO, True, True, 8192),
        ("qwen", "organization_owner", {}, True, True, 4096),
        ("qwen", "vllm", {}, False, True, 32_768),
        ("qwen", "gateway", {}, False, False, 32_768),
    ],
)
async def test_a_local_server_is_known_as_one(
    bench, model, name, owner, pages, local, free, window
):
    model.listing = [{"id": each, "owned_by": owner} for each in (name, "text-embedding-nomic")]
    model.pages = pages
    found = (
        await bench.models.open(ChatSettings(base_url=model.url).endpoint("editor"))
    ).connection
    assert (found.name, found.listing.local, found.window.tokens) == (name, local, window)
    assert (found.prices.own == (0, 0)) == free


@pytest.mark.parametrize(
    "why",
    [
        "You passed 9000 input tokens. However, the model's context length is only 4096 tokens.",
        "'max_tokens' is too large: 1000. This model's maximum context length is 4096 tokens.",
        "max_tokens=5000 cannot be greater than max_model_len=max_total_tokens=4096.",
    ],
)
async def test_vllms_complaint_gives_the_window(bench, model, why):
    model.add(fails(400, why), SUBMIT)
    assert (await bench.run("Why are there tides?\n" * 1500)).handoff == "The moon."
    assert await bench.models.context_tokens("researcher") == 4096


@pytest.mark.parametrize(
    "refusal",
    [responds(404, "404 page not found"), responds(200, {"error": "Unexpected endpoint."})],
    ids=["Ollama", "LM Studio"],
)
async def test_a_base_url_that_lacks_v1_is_pointed_out(bench, model, refusal):
    model.pages["/models"] = {}
    model.add(refusal.always())
    endpoint = ChatSettings(base_url=model.url.removesuffix("/v1")).endpoint("editor")
    with pytest.raises(QuothError, match=f"lacks /v1. Set OPENAI_BASE_URL to {model.url}"):
        await probe(bench.models, endpoint)
