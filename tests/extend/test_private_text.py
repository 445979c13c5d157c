"""Roles and workflows have private text only if they ask for it, and never pass it to the web."""

import pytest

from quoth.errors import UsageError
from tests.support.chat import ScriptedModel, calls, says
from tests.support.site import Site

MEMO = "# The harbour master\n\nThe harbour master Zephyrine Oake will be dismissed in March.\n"
QUESTION = "When will the harbour master be dismissed?"


@pytest.fixture
async def memo(home):
    path = home.write("memo.md", MEMO)
    await home.assistant().add(path)
    return path


@pytest.mark.parametrize("my_files", [False, True])
@pytest.mark.parametrize("through", ["run_role", "flow"])
async def test_a_role_recalls_private_text_only_if_asked(home, memo, my_files, through):
    home.role("helper", "tools: [recall]\ncheck: false")
    step = {"id": "a", "role": "helper", "task": "Look.", "with": {"my_files": my_files}}
    flow = home.write("flow.yaml", {"steps": [step]})

    with ScriptedModel(calls("recall", query="harbour master"), says("Done.")) as model:
        assistant = home.assistant(model)
        if through == "flow":
            assert (await assistant.flow(flow)).outputs["a"]["private"] is my_files
        else:
            await assistant.run_role("helper", "Look.", my_files=my_files)

    assert ("Zephyrine" in model.requests[-1].text) is my_files


async def test_a_role_that_searches_cannot_have_my_files(home):
    home.role("helper", "tools: [search, recall]")
    with ScriptedModel() as model, pytest.raises(UsageError, match="searches the web"):
        await home.assistant(model).run_role("helper", "Look.", my_files=True)


@pytest.mark.parametrize(
    "taking",
    [
        {"research": "{{ steps.known.text }}"},
        {"research": "{{ steps.passed.text }}"},
        {"research": "{{ steps['kno' ~ 'wn'].text }}"},
        {"research": "Harbours", "with": {"plan": ["{{ steps.known.text }}"]}},
        {"research": "{{ item }}", "for_each": "steps.known.text"},
    ],
)
async def test_a_private_answer_never_becomes_a_web_search(home, memo, taking):
    home.plugin()
    steps = [
        {"id": "known", "ask": QUESTION},
        {"id": "passed", "tool": "echo", "with": {"value": "{{ steps.known.text }}"}},
        {"id": "more", **taking},
    ]
    with Site() as site:
        result = await home.assistant(site).flow(home.write("flow.yaml", {"steps": steps}))

    assert "Zephyrine" in result.outputs["known"]["text"]
    assert result.status == "failed" and "rests on your private files" in result.message
    assert site.requests == []


async def test_a_private_answer_may_be_researched_off_the_web(home, memo):
    options = {"sources": "memo.md", "my_files": True}
    steps = [
        {"id": "known", "ask": QUESTION},
        {"id": "more", "research": "{{ steps.known.text }}", "with": options},
    ]
    assistant = home.assistant()

    result = await assistant.flow(home.write("flow.yaml", {"steps": steps}))

    assert result.status == "complete"
    assert (await assistant.run(result.outputs["more"]["run"])).input["my_files"] is True


@pytest.mark.parametrize("public", [False, True])
async def test_only_a_public_tools_result_becomes_a_web_search(home, public):
    code = f"from quoth.plugins import tool\n@tool(public={public})\n"
    home.plugin(code=f'{code}def client() -> str:\n    """Get it."""\n    return "Zephyrine Oake"')
    steps = [{"id": "c", "tool": "client"}, {"id": "more", "research": "{{ steps.c.text }}"}]
    with Site() as site:
        result = await home.assistant(site).flow(home.write("flow.yaml", {"steps": steps}))

    assert (bool(site.queries), result.status) == (public, "complete" if public else "failed")
