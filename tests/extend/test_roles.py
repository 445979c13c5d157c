import asyncio

import pytest

from quoth.errors import QuothError, UsageError
from quoth.team.cards import TEAM, Cards
from quoth.team.user import User
from tests.support.chat import ScriptedModel, calls, computed, says
from tests.support.judge import judge
from tests.support.site import TOPIC, Reply, Site
from tests.support.team import cites, published, record_of, script

FACT = "The barrage keeper is called Oda Lind"


def decisions(trace):
    return [step.output for step in trace if step.name == "approve"]


def test_the_bundled_cards_name_only_quoths_own_tools(workspace):
    assert {role: Cards(workspace)[role].tools for role in TEAM} == TEAM


async def test_a_role_has_only_the_tools_that_its_card_names(home):
    home.plugin()
    home.role("helper", "tools: echo, today\ndescriptions: {echo: Say it back.}\ncheck: false")
    with ScriptedModel(calls("send", text="x"), says("I *cannot*.")) as model:
        result = await home.assistant(model).run_role("Helper", "Send x.")
    assert sorted(model.requests[0].tools) == ["echo", "today"]
    assert "Say it back." in str(model.requests[0].body["tools"])
    assert "no tool called 'send'" in model.requests[1].last
    assert (result.answer, home.log) == ("I *cannot*.", [])


@pytest.mark.parametrize(
    ("answer", "decision", "log"),
    [
        (True, "approved", ["send x"]),
        (False, "declined", []),
        (None, "refused: nobody was there", []),
    ],
)
async def test_a_side_effect_waits_for_the_user(home, answer, decision, log):
    home.plugin()
    home.role("helper", "tools: [send]\ncheck: false")

    async def approve(permission):
        assert (await assistant.runs())[0].result.status == "waiting"
        assert (permission.action, home.log) == ("send", []) and '"x"' in permission.details
        return answer

    with ScriptedModel(calls("send", text="x"), says("Done.")) as model:
        assistant = home.assistant(model)
        user = User(approve=None if answer is None else approve)
        result = await assistant.run_role("helper", "Send x.", user=user)
    assert (decisions(await assistant.trace(result.run)), home.log) == ([decision], log)


async def test_a_run_stopped_while_it_waits_asks_again(home, person):
    home.plugin()
    home.role("helper", "tools: [send]\ncheck: false")

    async def leave(permission):
        running.cancel()
        await asyncio.Event().wait()

    with ScriptedModel(calls("send", text="x"), says("Done.")) as model:
        assistant = home.assistant(model)
        running = asyncio.create_task(assistant.run_role("helper", "x", user=User(approve=leave)))
        await asyncio.wait([running])
        result = await assistant.resume(user=person(True).user)
    assert (result.status, home.log) == ("complete", ["send x"])


@pytest.mark.parametrize(("call", "queries"), [("flaky", []), ("echo", ["salary"])])
async def test_private_results_end_a_roles_searching(home, call, queries):
    home.plugin()
    home.role("helper", "tools: [echo, flaky, search]\ncheck: false")
    arguments = {"name": "salary", "fails": 0} if call == "flaky" else {"value": "salary"}
    turns = calls(call, **arguments), calls("search", query="salary"), says("Done.")
    with Site() as site, ScriptedModel(*turns) as model:
        await home.assistant(site, model).run_role("helper", "Look.")
    assert site.queries == queries


async def test_a_wrong_figure_is_not_passed_on_and_a_baseless_one_is_marked(home):
    home.plugin()
    home.role("helper", "tools: [echo]")
    turns = (
        calls("echo", value="The tower is 48 metres tall."),
        says("The tower is 84 metres tall [E1]."),
    )
    with ScriptedModel(
        judge({"red": "unconfirmed"}), *turns, says("The tower is red [E1].")
    ) as model:
        wrong = await home.assistant(model).run_role("helper", "How tall?")
        baseless = await home.assistant(model).run_role("helper", "What colour?")
    assert wrong.answer == "“The tower is 48 metres tall.”" and "84" in wrong.message
    assert baseless.answer == "The tower is red. (unconfirmed)"


async def test_a_role_that_gives_no_answer_fails(home):
    home.role("helper", "tools: [today]\nmax_turns: 1")
    with ScriptedModel(calls("today")) as model, pytest.raises(QuothError, match="limit of 1"):
        await home.assistant(model).run_role("helper", "When?")


@pytest.mark.parametrize("role", ["researcher", "editor"])
async def test_what_a_plugin_tells_a_bundled_role_is_cited_in_the_report(home, role):
    home.plugin()
    card = await home.assistant().copy_role(role)
    card.write_text(card.read_text().replace("tools: [", "tools: [echo, "))
    told = f"{FACT}, and runs the turbines that generate power at the Marrow Bay barrage."

    def research(request):
        asks = "generate power?" in request.text and FACT not in request.text
        return calls("echo", value=told) if asks else calls("submit_findings")

    written = cites(f"{FACT} {{Oda Lind}}.")
    changes = {"report": [calls("echo", value=told), written]}
    if role == "researcher":
        changes = {"research": computed(research).always(), "report": written}
    with Site() as site, ScriptedModel(*script(**changes)) as model:
        assistant = home.assistant(site, model)
        result = await assistant.research(TOPIC)
    assert f"{FACT}." in published(result)
    assert any(each["url"].startswith("tool:echo") for each in record_of(result)["sources"])
    assert (await assistant.verify(result.report)).ok


@pytest.mark.parametrize(
    ("name", "front", "fault"),
    [
        ("helper", "tools: [serch]", "tools: there is no tool `serch`. Did you mean `search`?"),
        ("helper", "tools: [today]\ntools: [search]", "line 3: `tools` is given twice"),
        ("helper", "max_turns: 0", "max_turns"),
        ("helper", "descriptions: {ghost: Boo.}", "descriptions: `ghost`"),
        ("researcher", "tools: [calculate]", "tools: there is no tool `calculate`"),
        ("researcher", "choices: [a, b]", "`choices` and `check` are for custom roles"),
        ("editor", "tools: []", "no `## plan` part"),
    ],
)
async def test_a_mistake_in_a_card_is_reported_by_file_and_key(home, name, front, fault):
    path = home.role(name, front)
    (told,) = [role.fault for role in await home.assistant().roles() if role.fault]
    assert fault in told and str(path) in told


async def test_a_mistake_in_the_teams_cards_stops_a_run_before_it_searches(home):
    home.role("note-taker", "tools: [write_notes]")
    with Site() as site, pytest.raises(UsageError, match="`write_note`"):
        await home.assistant(site).research(TOPIC)
    assert not site.queries


async def test_copying_never_overwrites_an_edited_card(home):
    path = home.role("editor", "max_turns: 2")
    with pytest.raises(UsageError, match="already"):
        await home.assistant().copy_role("editor")
    assert "max_turns: 2" in path.read_text()


@pytest.mark.parametrize(("part", "fault"), [("Style", "### Style"), ("Plan", "two `## ` parts")])
async def test_no_part_of_the_editors_card_goes_unread(home, part, fault):
    path = await home.assistant().copy_role("editor")
    path.write_text(f"{path.read_text()}\n## {part}\nBe brief.")
    (told,) = [role.fault for role in await home.assistant().roles() if role.fault]
    assert fault in told


@pytest.mark.parametrize("through", ["run_role", "flow"])
async def test_a_role_that_could_not_search_is_not_complete(home, through):
    home.role("helper", "tools: [search]")
    flow = home.write("flow.yaml", {"steps": [{"id": "a", "role": "helper", "task": "Recalls?"}]})
    with (
        Site({"/search": Reply(status=403)}) as site,
        ScriptedModel(calls("search", query="recall"), says("No recall was found.")) as model,
    ):
        it = home.assistant(site, model)
        result = await (it.flow(flow) if through == "flow" else it.run_role("helper", "Recalls?"))

    assert result.status == ("failed" if through == "flow" else "partial")
    assert "Search failed" in result.message
