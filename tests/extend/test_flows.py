import asyncio
import shutil
import subprocess
import sys

import pytest

from quoth import Assistant
from quoth.agent.messages import Call
from quoth.errors import UsageError
from quoth.flows.templates import filled
from quoth.handoffs import Result
from quoth.team.user import User
from tests.support.chat import ScriptedModel, calls
from tests.support.site import TOPIC, Site

CUT_OFF = """
    import asyncio, pathlib, quoth.plugins

    @quoth.plugins.tool(side_effects=True)
    async def pay():
        "Pay."
        with pathlib.Path(__file__).with_name("log.txt").open("a") as log:
            print("paid", file=log)
        await asyncio.Event().wait()
"""


@pytest.fixture
def run(home):
    home.plugin()

    async def run(text, inputs=None, **options):
        return await home.assistant().flow(home.write("flow.yaml", text), inputs, **options)

    return run


async def test_steps_use_outputs_branch_and_fan_out(run):
    flow = """
    inputs: {items: [1, 2]}
    steps:
      - {id: each, for_each: inputs.items, tool: echo, with: {value: "{{ item * 10 }}"}}
      - if: steps.each.results | sum(attribute="value") > 50
        then: [{id: big, tool: echo, with: {value: big}}]
        else: [{id: small, tool: echo, with: {value: small}}]
    output: "{{ steps.big.text }}{{ steps.small.text }} {{ steps.each.results[0].value }}"
    """
    assert (await run(flow)).answer == "small 10"
    assert (await run(flow, {"items": "[3, 4]"})).answer == "big 30"


async def test_text_from_inputs_and_steps_is_never_a_template(run):
    flow = """
    inputs: {text: }
    steps:
      - {id: a, tool: echo, with: {value: "{{ inputs.text }}"}}
      - {id: b, tool: echo, with: {value: "<{{ steps.a.text }}>"}}
    """
    assert (await run(flow, {"text": "{{ 7 * 7 }}"})).answer == "<{{ 7 * 7 }}>"


@pytest.mark.parametrize(
    ("default", "given", "read"),
    [
        ("", "False", False),
        ("", '["a"]', ["a"]),
        ("", "3.10", "3.10"),
        ("[a]", "3.10", ["3.10"]),
        ("[a]", "b, c", ["b, c"]),
        ("2", "3.5", 3.5),
        ("true", "FALSE", False),
        ("a", "true", "true"),
    ],
)
async def test_an_input_takes_the_type_of_its_default(run, default, given, read):
    step = '{id: a, tool: echo, with: {value: "{{ inputs.x }}"}}'
    result = await run(f"inputs: {{x: {default} }}\nsteps: [{step}]", {"x": given})
    assert result.outputs["a"]["value"] == read


async def test_a_side_effect_that_was_cut_off_is_not_repeated_unasked(run, home, person):
    home.plugin(code=CUT_OFF)
    owner = person(True, False)
    running = asyncio.create_task(run("steps: [{id: a, tool: pay}]", user=owner.user))
    while not home.log:
        await asyncio.sleep(0.01)
    running.cancel()
    await asyncio.wait([running])
    assert "may or may not" in (await home.assistant().resume(user=owner.user)).message
    assert "declined" in (await home.assistant().resume(user=owner.user)).message
    assert home.log == ["paid"] and "taken effect already" in owner.asked[1].details


async def test_yaml_keeps_what_was_typed(run):
    flow = (
        "Steps: [{ID: a, Tool: echo, With: {value: [no, 3.10, 007, 12:30, 2025-01-02, 2.5, TRUE]}}]"
    )
    typed = ["no", "3.10", "007", "12:30", "2025-01-02", 2.5, True]
    assert (await run(flow)).outputs["a"]["value"] == typed


@pytest.mark.parametrize(("until", "rounds"), [("steps.a.value == 2", 2), ("false", 3)])
async def test_a_loop_ends_on_its_condition_or_its_bound(run, home, until, rounds):
    body = '[{id: a, tool: echo, with: {value: "{{ round }}"}}]'
    await run(f"steps: [{{repeat: {body}, until: {until}, at_most: 3}}]")
    assert home.log == [f"echo {number + 1}" for number in range(rounds)]


async def test_a_failure_is_retried_branches_stops_and_resumes(run, home):
    flow = """
    steps:
      - {id: first, tool: echo, with: {value: first}}
      - id: a
        for_each: [0, 3]
        at_once: 1
        tool: flaky
        with: {name: "n{{ item }}", fails: "{{ item }}"}
        retries: 1
        on_failure: [{id: alert, tool: echo, with: {value: "{{ error }}"}}]
      - {id: last, tool: echo, with: {value: last}}
    """
    failed = await run(flow)
    alert = "echo flaky failed with ConnectionError: down"
    before = ["echo first", "flaky n0", "flaky n3", "flaky n3", alert]
    assert (failed.status, home.log) == ("failed", before)
    home.write("flow.yaml", "Editing the file does not change the run.")
    assert (await home.assistant().resume()).answer == "last"
    assert home.log == [*before, "flaky n3", "flaky n3", "echo last"]


async def test_a_flow_that_is_resumed_in_a_moved_workspace_finds_its_files(home, tmp_path_factory):
    home.write("empty.md", "")
    flow = home.write("flow.yaml", "steps: [{id: a, research: Tides, with: {sources: empty.md}}]")
    async with home.assistant() as assistant:
        run, root = await assistant.submit_flow(flow, confined=True), assistant.workspace.root
    moved = shutil.move(root, tmp_path_factory.mktemp("elsewhere") / "moved")
    async with Assistant(moved) as assistant:
        await assistant.resume(run.id)
        [research] = (it for it in await assistant.runs() if it.kind == "research")
    assert research.input["sources"] == [str(moved / "empty.md")]


async def test_a_timeout_can_be_carried_on_from_and_stands_on_resuming(run, home, person):
    flow = """
    steps:
      - {id: slow, tool: hang, timeout: 0.05, carry_on: true}
      - {id: tell, if: not steps.slow.ok, tool: send, with: {text: "{{ steps.slow.error }}"}}
    """
    unattended = await run(flow)
    assert "nobody is there" in unattended.message and home.log == []
    await home.assistant().resume(user=person(True).user)
    assert home.log == ["send It took over its timeout of 0.05 s."]
    trace = await home.assistant().trace(unattended.run)
    assert [step.assignment for step in trace if step.name == "outcome"] == [
        "slow",
        "tell",
        "tell#2",
    ]


async def test_a_declined_approval_stops_the_flow_and_is_not_retried(run, home, person):
    owner = person(True, False)
    flow = "steps: [{id: ok, approval: Go}, {id: a, tool: send, with: {text: x}, retries: 3}]"
    result = await run(flow, user=owner.user)
    assert (result.status, home.log, len(owner.asked)) == ("failed", [], 2)


async def test_waiting_for_the_user_is_not_part_of_a_timeout(run, home):
    async def slowly(permission):
        await asyncio.sleep(1.2)
        return True

    flow = "steps: [{id: a, tool: send, with: {text: x}, timeout: 1}]"
    assert (await run(flow, user=User(approve=slowly))).status == "complete"


async def test_a_roles_choice_steers_the_flow_and_its_tokens_are_counted_once(home, person):
    home.role("judge", "choices: [yes, no]\ncheck: false")
    flow = """
    steps:
      - {id: a, role: judge, task: Well}
      - {id: b, if: steps.a.choice == 'no', approval: Sure}
    """
    with ScriptedModel(calls("decide", reasons="Because.", choice="No")) as model:
        stopped = await home.assistant(model).flow(home.write("flow.yaml", flow))
        finished = await home.assistant(model).resume(user=person(True).user)
    assert (stopped.status, finished.status) == ("failed", "complete")
    assert finished.usage == stopped.usage and finished.usage.calls == 1


async def test_research_steps_share_the_flows_budget(home):
    flow = home.write(
        "flow.yaml", f"steps: [{{id: a, research: '{TOPIC}', with: {{depth: quick}}}}]"
    )
    with Site() as site, ScriptedModel() as model:
        result = await home.assistant(site, model).flow(flow, max_tokens=20)
    assert result.status == "partial" and "20 tokens" in result.message and result.report.exists()


@pytest.mark.parametrize(
    ("steps", "fault"),
    [
        ("{id: b, reserch: x}", "steps.2: there is no key `reserch`. Did you mean `research`?"),
        ("{id: b, ask: x, research: y}", "exactly one of"),
        ("{ask: x}", "needs `id`"),
        ("{id: a, ask: x}", "two steps are called `a`"),
        ("{id: b, ask: '{{ steps.c.text }}'}, {id: c, ask: x}", "`steps.c` is not known"),
        ("{id: b, ask: '{{ steps.a.txt }}'}", "Did you mean `text`?"),
        ("{id: b, ask: '{{ inputs.topic }}'}", "`inputs.topic` is not known"),
        ("{id: b, ask: '{{ item }}'}", "`item` is not known"),
        ("{id: b, ask: '{{ 1 | nonsense }}'}", "nonsense"),
        ("{id: b, ask: {{ item }}}", "quote text"),
        ("{id: b, ask: x, if: steps.a.ok and}", "not a valid template"),
        ("{id: b, ask: x, if: }", "`if` has no value"),
        ("{id: b, ask: x, if: \"'{{ steps.a.text }}' == '1'\"}", "braces inside"),
        ("{id: b, tool: ecko}", "Did you mean `echo`?"),
        ("{id: b, tool: send}", "needs `text`"),
        ("{id: b, tool: send, with: {txt: x}}", "no parameter `txt`"),
        ("{id: b, role: ghost, task: x}", "no role `ghost`"),
        ("{id: b, research: x, with: {depth: endless}}", "depth"),
        ("{repeat: [{id: b, ask: x}]}", "needs `at_most`"),
    ],
)
async def test_a_mistake_is_caught_before_anything_runs(run, home, steps, fault):
    with pytest.raises(UsageError) as error:
        await run(f"steps: [{{id: a, tool: echo, with: {{value: 1}}}}, {steps}]")
    assert fault in str(error.value) and "flow.yaml" in str(error.value)
    assert (home.log, await home.assistant().runs()) == ([], [])


async def test_aliases_cannot_make_a_small_file_endless(run):
    levels = "".join(f"\n  n{n + 1}: &n{n + 1} [{f'*n{n}, ' * 9}]" for n in range(12))
    with pytest.raises(UsageError, match="over 200,000 values"):
        await run(f"inputs:\n  n0: &n0 x{levels}")


async def test_a_template_cannot_reach_into_python(run):
    result = await run("""steps: [{id: a, tool: echo, with: {value: "{{ ''.__class__ }}"}}]""")
    assert result.status == "failed" and "unsafe" in result.message


async def test_a_confined_flow_reads_nothing_outside_the_workspace(home, tmp_path):
    home.plugin()
    (tmp_path / "secret.txt").write_text("The secret number is 7.")
    flow = """
    steps:
      - {id: a, tool: echo, with: {value: ../secret.txt}}
      - {id: b, research: secret number, with: {sources: "{{ steps.a.text }}"}}
    """
    assistant = home.assistant()
    queued = await assistant.submit_flow(home.write("flow.yaml", flow), confined=True)
    assert "is outside" in (await assistant.resume(queued.id)).message


async def test_a_flow_is_drawn_with_its_text_kept_as_text(home):
    flow = """
    steps:
      - repeat: [{id: a, ask: 'x"] <b>', on_failure: [{id: b, approval: Go}]}]
        until: steps.a.found
        at_most: 2
    """
    chart = await home.assistant().draw_flow(home.write("flow.yaml", flow))
    assert 'n3["a<br>ask: x#34;] #60;b#62;"]' in chart
    assert "n3 -.->|fails| n4" in chart and "n6 -->|no| n2" in chart


@pytest.mark.parametrize(("typed", "status", "log"), [("y\n", 0, ["send x"]), ("", 1, [])])
def test_the_terminal_asks_for_approval(home, typed, status, log):
    home.plugin()
    flow = home.write(
        "f.yaml", "inputs: {t: }\nsteps: [{id: a, tool: send, with: {text: '{{ inputs.t }}'}}]"
    )
    command = [sys.executable, "-m", "quoth", "flow", flow, "-i", "t=x"]
    done = subprocess.run(command, input=typed, capture_output=True, text=True)
    assert (done.returncode, home.log) == (status, log) and '"text": "x"' in done.stderr


@pytest.mark.parametrize(("default", "given"), [("no", {}), ("", {"go": "Off"})])
async def test_a_word_for_no_does_not_pass_a_condition(run, home, default, given):
    step = "{id: a, if: true and inputs.go, tool: echo, with: {value: 1}}"
    with pytest.raises(UsageError, match="Write true or false"):
        await run(f"inputs: {{go: {default} }}\nsteps: [{step}]", given)
    assert home.log == []
    compared = step.replace("inputs.go", "inputs.go != 'yes'")
    assert (await run(f"inputs: {{go: no}}\nsteps: [{compared}]")).answer == "1"


@pytest.mark.parametrize(
    ("expression", "text"),
    [("['a'] | map('upper')", '["A"]'), ("{'a': 1}.keys()", '["a"]'), ("none", "")],
)
def test_a_value_in_a_text_is_written_as_data(expression, text):
    assert filled(f"<{{{{ {expression} }}}}>", {}) == f"<{text}>"


@pytest.mark.parametrize("template", ["On {{ item.title }}", "{{ item.title }}"])
def test_a_method_does_not_pass_for_a_missing_key(template):
    with pytest.raises(UsageError, match="no key `title`"):
        filled(template, {"item": "a text"})


async def test_a_failure_branch_of_an_earlier_round_is_forgotten(run):
    flow = """
    steps:
      - at_most: 2
        repeat:
          - id: a
            tool: flaky
            with: {name: x, fails: 1}
            carry_on: true
            on_failure: [{id: alert, tool: echo, with: {value: broken}}]
    output: "{{ steps.alert.text or 'sound' }}"
    """
    assert (await run(flow)).answer == "sound"


async def test_a_role_that_starts_again_says_what_it_may_have_done_already(home, person):
    home.plugin()
    home.role("clerk", "tools: [send]\ncheck: false\nmax_turns: 1")
    flow = home.write("flow.yaml", "steps: [{id: a, role: clerk, task: Tell them}]")
    owner = person(True, False)
    with ScriptedModel(calls("send", text="Hello"), calls("send", text="Hi")) as model:
        await home.assistant(model).flow(flow, user=owner.user)
        await home.assistant(model).resume(user=owner.user)
    first, second = (each.details for each in owner.asked)
    assert "already" not in first and "already" in second and first in second
    assert home.log == ["send Hello"]


async def test_a_retry_says_that_the_call_was_approved_before(run, home, person):
    home.plugin(code=CUT_OFF.replace("await asyncio.Event().wait()", "raise ConnectionError"))
    owner = person(True, False)
    await run("steps: [{id: a, tool: pay, retries: 1}]", user=owner.user)
    assert ["already" in each.details for each in owner.asked] == [False, True]


async def test_the_runs_of_a_fan_out_ask_one_at_a_time(run, monkeypatch):
    async def asks(context):
        await context.approvals.permit("researcher", "q1", "key", Call("send", {}))
        return Result(run=context.run.id, status="complete")

    async def approve(permission):
        seen.append("asked")
        await asyncio.sleep(0.3)
        seen.append("answered")
        return True

    seen = []
    monkeypatch.setattr("quoth.flows.actions.coordinate", asks)
    flow = "steps: [{id: a, for_each: [Tides, Waves], research: '{{ item }}'}]"
    await run(flow, user=User(approve=approve))
    assert seen == ["asked", "answered"] * 2
