"""OpenAI's Responses API. What is sent and received is checked against the SDK's own types."""

import pytest
from openai.types.responses import ResponseInputItem, ResponseOutputItem, Tool
from pydantic import TypeAdapter

from quoth.agent.chat.responses import Responses
from quoth.agent.models import Models
from quoth.settings.chat import ChatSettings
from tests.support.chat import fails, responds, streams

REASONING = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2VjcmV0"}


def function_call(name, arguments):
    return {"type": "function_call", "id": "fc_1", "call_id": "c1"} | {
        "name": name,
        "arguments": arguments,
    }


def message(text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"} | {
        "content": content
    }


def response(*output, status="completed"):
    TypeAdapter(list[ResponseOutputItem]).validate_python(output)
    usage = {"input_tokens": 90, "output_tokens": 40, "input_tokens_details": {"cached_tokens": 0}}
    return {"status": status, "error": None, "output": output, "usage": usage}


SUBMIT = responds(200, response(function_call("submit", '{"text": "The moon."}')))


@pytest.fixture(autouse=True)
def responses_api(bench):
    bench.configure(api="responses", reasoning_effort="low")


async def test_openai_itself_is_spoken_to_through_responses():
    settings = ChatSettings(api_key="sk-unused")
    models = Models(settings)
    connection = (await models.open(settings.endpoint("editor"))).connection
    await models.aclose()
    assert isinstance(connection.dialect, Responses)
    assert connection.prices.known
    assert connection.window.tokens > 100_000


async def test_reasoning_travels_with_the_transcript_and_nothing_is_stored(bench, model):
    call = function_call("search", '{"query": "moon"}')
    model.add(responds(200, response(REASONING, call)), SUBMIT)
    assert (await bench.run()).handoff == "The moon."
    request = model.requests[-1]
    result = {"type": "function_call_output", "call_id": "c1"}
    assert request.messages[2:] == [REASONING, call, result | {"output": request.last}]
    assert (request.path, request.body["store"]) == ("/v1/responses", False)
    assert request.body["reasoning"] == {"effort": "low"}
    assert bench.budget.usage.tokens == 260
    TypeAdapter(list[ResponseInputItem]).validate_python(request.messages)
    TypeAdapter(list[Tool]).validate_python(request.body["tools"])


async def test_arguments_that_were_cut_off_are_not_sent_back(bench, model):
    model.add(responds(200, response(function_call("search", "{"), status="incomplete")), SUBMIT)
    await bench.run()
    assert model.requests[-1].messages[2]["arguments"] == "{}"


async def test_text_streams_and_its_last_half_sentence_is_dropped(bench, model):
    deltas = [{"type": "response.output_text.delta", "delta": d} for d in ("Tides rise.", " They")]
    whole = response(message("Tides rise. They"), status="incomplete")
    model.add(streams([*deltas, {"type": "response.incomplete", "response": whole}]))
    outcome, streamed = await bench.write()
    assert (outcome.handoff, streamed) == ("Tides rise.", ["Tides rise.", "Tides rise. They"])


@pytest.mark.parametrize(
    "event",
    [
        {"type": "response.failed", "response": {"error": {"message": "It broke."}}},
        {"type": "error", "message": "It broke."},
    ],
)
async def test_a_failure_in_a_stream_is_named(bench, model, event):
    model.add(*[streams([event])] * 3)
    assert "It broke" in (await bench.write())[0].shortfall.message


async def test_a_model_that_does_not_reason_is_not_asked_to(bench, model):
    model.add(
        fails(400, "Unsupported parameter: 'reasoning.effort'.", param="reasoning.effort"),
        fails(400, "Encrypted content is not supported with this model.", param="include"),
        SUBMIT,
    )
    assert (await bench.run()).handoff == "The moon."
    assert not {"reasoning", "include"} & set(model.requests[-1].body)


async def test_the_first_calls_arguments_stream(bench, model):
    deltas = [
        {"type": "response.function_call_arguments.delta", "delta": delta, "output_index": index}
        for delta, index in (('{"text": ', 1), ('"The moon."}', 1), ("{}", 2))
    ]
    whole = response(REASONING, function_call("submit", '{"text": "The moon."}'))
    model.add(streams([*deltas, {"type": "response.completed", "response": whole}]))
    streamed = []
    assert (await bench.run(on_text=streamed.append)).handoff == "The moon."
    assert streamed == ['{"text": ', '{"text": "The moon."}']
