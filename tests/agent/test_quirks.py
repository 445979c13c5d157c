"""Ways in which one server or gateway differs from the rest."""

import pytest

from quoth.agent.budget import Budget
from quoth.errors import UsageError
from tests.support.chat import ScriptedModel, calls, chunks, fails, responds, says, streams

SUBMIT = calls("submit", text="The moon.")
WHOLE = {"role": "assistant", "content": "Tides rise."}


@pytest.mark.parametrize("reason", ["model_length", "MAX_TOKENS"])
async def test_a_cut_under_another_name_loses_its_half_sentence(bench, model, reason):
    model.add(says("Tides rise. They reach 1", finish=reason))
    assert (await bench.write())[0].handoff == "Tides rise."


@pytest.mark.parametrize("reason", ["abort", "insufficient_system_resource"])
async def test_a_reply_that_the_server_abandoned_is_asked_for_again(bench, model, reason):
    model.add(says("They reach 1", finish=reason), says("They reach 12 m."))
    assert (await bench.write())[0].handoff == "They reach 12 m."


@pytest.mark.parametrize("before", [[], chunks(WHOLE)], ids=["alone", "after its pieces"])
@pytest.mark.parametrize("delta", [None, {"content": ""}])
async def test_a_whole_message_is_read_once(bench, model, before, delta):
    last = {"choices": [{"message": WHOLE, "delta": delta, "finish_reason": "stop"}]}
    model.add(streams([*before, last]))
    assert (await bench.write())[0].handoff == "Tides rise."


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("<reasoning>Hm.</reasoning>Tides rise.", "Tides rise."),
        ("◁think▷Hm.◁/think▷Tides rise.", "Tides rise."),
        ("[THINK]Hm.[/THINK]Tides rise.", "Tides rise."),
        ('Ada "[thought] it unsafe". It was.', 'Ada "[thought] it unsafe". It was.'),
    ],
)
async def test_thinking_is_told_from_an_editors_brackets(bench, model, said, meant):
    model.add(says(said))
    assert (await bench.write())[0].handoff == meant


@pytest.mark.parametrize(
    "busy",
    [
        fails(429, "Too many tokens, please wait before trying again."),
        fails(200, "Rate limited upstream.", code=429),
    ],
)
async def test_a_rate_limit_is_waited_out_and_shrinks_no_prompt(bench, model, busy):
    model.add(*[busy] * 7, SUBMIT)
    assert (await bench.run("Why are there tides? " * 200)).handoff == "The moon."
    assert model.requests[-1].body == model.requests[0].body


@pytest.mark.parametrize(
    "usage",
    [
        {"prompt_tokens": 20, "completion_tokens": 0},
        {"prompt_tokens": -1, "completion_tokens": -1},
        {"prompt_tokens": 0},
    ],
)
async def test_words_and_thoughts_that_the_server_does_not_count_are_charged(bench, model, usage):
    message = WHOLE | {"reasoning_content": "Hm. " * 500}
    model.add(responds(200, {"choices": [{"message": message}], "usage": usage}))
    await bench.write()
    assert bench.budget.usage.input_tokens > 0
    assert bench.budget.usage.output_tokens > 500


async def test_thinking_that_floods_is_abandoned(bench, model):
    model.add(streams([{"choices": [{"delta": {"reasoning": "Hm. " * 500}}]}] * 500).always())
    assert "far past its limit" in (await bench.write(max_output=10))[0].shortfall.message


async def test_a_free_servers_price_does_not_make_a_paid_model_free(bench, model):
    bench.configure(price=(0, 0), editor_model="gpt-4o")
    bench.budget = Budget(max_cost=1)
    model.add(SUBMIT, SUBMIT)
    await bench.run(role="researcher")
    assert bench.budget.usage.cost == 0
    await bench.run(role="editor")
    assert bench.budget.usage.cost > 0


async def test_a_prompt_does_not_follow_a_redirect(bench, model):
    with ScriptedModel(SUBMIT.always()) as other:
        model.add(responds(307, "", {"Location": f"{other.url}/chat/completions"}))
        with pytest.raises(UsageError, match=r"answered 307.*OPENAI_BASE_URL"):
            await bench.run()
    assert other.requests == []


async def test_a_model_on_this_machine_is_not_reached_through_a_proxy(bench, model, monkeypatch):
    with ScriptedModel(SUBMIT.always()) as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        model.add(SUBMIT.always())
        await bench.run()
    assert (len(model.requests), proxy.requests) == (1, [])


async def test_another_server_is_not_sent_what_the_environment_holds_for_openai(
    bench, model, monkeypatch
):
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: private\nX-Gateway-Key: private")
    bench.configure(editor_base_url=model.url, editor_api_key="own")
    model.add(SUBMIT)
    await bench.run(role="editor")
    assert "private" not in str(model.requests[0].headers)
    assert model.requests[0].headers["Authorization"] == "Bearer own"


async def test_a_key_that_comes_back_in_a_reply_is_not_stored(bench, model):
    bench.configure(api_key="sk-secret-123")
    model.add(says("The key sk-secret-123 has expired."), SUBMIT)
    await bench.run()
    assert "secret" not in str(bench.journal.steps)
