import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.agent.context import fit, size_of
from quoth.agent.messages import Call, Reply, Transcript, Turn
from tests.support.chat import calls, computed, fails, says

SUBMIT = calls("submit", text="The moon.")


def evidence(first, count):
    line = "The water rises twice a day along this coast, and falls again as often."
    return "\n".join(f"[E{number}] {line}" for number in range(first, first + count))


def turn(number, lines):
    call = Call("search", {"query": f"tides {number}"}, f"call_{number}")
    return Turn(Reply(calls=(call,)), (evidence(100 * number, lines),))


def test_a_transcript_that_fits_is_left_alone():
    transcript = Transcript("Find out.", "Why?", turns=(turn(1, 5), turn(2, 5)))
    assert fit(transcript, size_of(transcript)) == transcript


def test_old_turns_become_a_summary_that_keeps_the_goal_and_the_ids():
    turns = (turn(1, 3), turn(2, 3), turn(3, 3))
    fitted = fit(Transcript("Find out.", "Why?", turns=turns), 150)
    assert fitted.turns == turns[2:]
    assert fitted.opening.splitlines() == [
        "Why?",
        "",
        "Your earlier turns, in short:",
        '- search({"query":"tides 1"}) gave: E100 E101 E102',
        '- search({"query":"tides 2"}) gave: E200 E201 E202',
    ]


def test_a_long_prompt_keeps_its_goal_its_best_evidence_whole_and_its_closing_line():
    lines = fit(Transcript("Write.", f"Why?\n{evidence(1, 200)}\nBe brief."), 300).prompt.split(
        "\n"
    )
    assert lines[:9] == ["Why?", *evidence(1, 8).split("\n")]
    assert lines[-2:] == ["[…]", "Be brief."]


def test_instructions_are_never_cut():
    assert fit(Transcript("Find out. " * 200, "Why?"), 300) is None


@given(st.lists(st.integers(1, 99), max_size=6), st.text(max_size=40), st.integers(500, 3000))
def test_whatever_is_fitted_fits_with_its_pairs_whole(sizes, noise, room):
    turns = tuple(turn(number, lines) for number, lines in enumerate(sizes))
    fitted = fit(Transcript("Find out.", f"Why? {noise * 200}", (noise * 99,), turns), room)
    assert size_of(fitted) <= room
    assert fitted.prompt.startswith("Why?")
    assert all(len(each.results) == len(each.reply.calls) for each in fitted.turns)


@pytest.mark.parametrize(
    "told", [{"meta": {"n_ctx": 4096}}, {"max_model_len": 4096}, {"owned_by": "library"}]
)
async def test_a_long_conversation_stays_within_the_window_that_the_server_told(bench, model, told):
    model.listing = [{"id": "scripted", **told}]
    bench.pages = {str(number): evidence(100 * number, 70) for number in range(1, 6)}
    model.add(*(calls("search", query=query) for query in bench.pages), SUBMIT)
    assert (await bench.run()).handoff == "The moon."
    assert all(len(each.text) / 3.3 + each.body["max_tokens"] < 4096 for each in model.requests)
    assert "E100 E101" in model.requests[-1].text


@pytest.mark.parametrize(
    "overflow",
    [
        fails(400, "This model's maximum context length is 4096 tokens. Lower max_tokens."),
        fails(400, "The request exceeds the available context size.", n_ctx=4096),
        fails(400, "Too long.", code="context_length_exceeded"),
        fails(429, "Request too large on tokens per min (TPM): Limit 4,096, Requested 9000."),
        fails(413, "Payload too large."),
    ],
)
async def test_an_overflow_shrinks_the_prompt_for_good(bench, model, overflow):
    model.add(computed(lambda request: overflow if len(request.text) > 12_000 else SUBMIT).always())
    assert (await bench.run(f"Why?\n{evidence(1, 400)}")).handoff == "The moon."
    sizes = [len(request.text) for request in model.requests]
    assert sizes == sorted(set(sizes), reverse=True)
    await bench.run(f"How?\n{evidence(1, 400)}")
    assert len(model.requests) == len(sizes) + 1


async def test_a_prompt_that_was_silently_cut_is_noticed_and_its_reply_discarded(bench, model):
    def answer(request):
        tokens = len(request.text) // 4
        usage = {"prompt_tokens": tokens if tokens <= 4096 else 2048, "completion_tokens": 3}
        return says("Read it all." if tokens <= 4096 else "Guessed.", usage=usage)

    model.add(computed(answer), computed(answer))
    assert (await bench.write(evidence(1, 220)))[0].handoff == "Read it all."


async def test_a_thrifty_tokeniser_is_not_taken_for_a_cut(bench, model):
    prompt = "Приливы бывают дважды в сутки. " * 300
    model.add(says("Да.", usage={"prompt_tokens": len(prompt) // 4, "completion_tokens": 2}))
    assert (await bench.write(prompt))[0].handoff == "Да."


async def test_a_window_too_small_for_the_instructions_is_named(bench, model):
    model.add(fails(400, "maximum context length is 1024 tokens").always())
    assert "QUOTH_CONTEXT_TOKENS" in (await bench.run()).shortfall.message
    assert len(model.requests) == 1


async def test_ollama_tells_the_window_of_a_model_that_is_loaded(bench, model):
    model.listing = [{"id": "scripted:latest", "owned_by": "library"}]
    model.loaded = [{"name": "scripted:latest", "context_length": 16384}]
    assert await bench.models.context_tokens("editor") == 16384
