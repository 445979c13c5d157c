"""The researcher: from one assignment to the passages that answer it."""

from dataclasses import replace

from quoth.agent.loop import Rules
from quoth.agent.policy import Task
from quoth.handoffs import Assignment, Findings
from quoth.records.steps import Shortfall
from quoth.team.reading import Collection
from quoth.team.researcher.effort import EFFORTS, TOPPING_UP
from quoth.team.researcher.previews import Previews
from quoth.team.researcher.read_pages import ReadPages
from quoth.team.researcher.remembering import remember
from quoth.team.researcher.rules import Routine
from quoth.team.researcher.tools import ResearchTools
from quoth.team.roles import Team

_MAX_CHARACTERS_SHOWN = 600
_MAX_OUTPUT_TOKENS = 400
_REQUESTS = ("search", "read")


async def research(assignment: Assignment, collection: Collection, team: Team) -> Findings:
    """Work from the assignment alone, so that this can run on another machine."""
    memory = await remember(assignment, collection)
    pages = ReadPages(assignment, collection, memory.pages)
    effort = TOPPING_UP if memory.suffices else EFFORTS[assignment.depth]
    tools = ResearchTools(pages, Previews(pages), effort)
    found = await _work(tools, team, use_model=not memory.suffices)
    own_search_worked = any(
        v.query and v.urls and v.query not in pages.asides for v in pages.visits
    )
    if found.search_failure and not (own_search_worked and found.passages):
        team.fall_short(Shortfall(cause="search", message=found.search_failure))
    return found.model_copy(update={"skipped": (*memory.skipped, *found.skipped)})


async def _work(tools: ResearchTools, team: Team, *, use_model: bool) -> Findings:
    routine, assignment = Routine(tools), tools.pages.assignment
    # A resumed run may have sources that were lacking, so it replays only what the web gave.
    replayed = _REQUESTS if assignment.scope == "web" else ()
    has_model = use_model and team.has_model("researcher")
    opening = routine.opening(alone=not has_model)
    if has_model:
        tools.opened = len(opening)
    task = Task(
        role="researcher",
        assignment=assignment.id,
        prompt=_prompt(assignment),
        tools=[replace(tool, replay=tool.name in replayed) for tool in tools.tools()],
        opening=opening,
        observe=tools.previews.observe,
        max_output=_MAX_OUTPUT_TOKENS,
    )
    findings = (await team.work(task, Rules(routine.next_calls), use_model=use_model)).handoff
    return findings if isinstance(findings, Findings) else await tools.submit_findings()


def _prompt(assignment: Assignment) -> str:
    topic, question = assignment.topic, assignment.question.question
    lines = [f"Topic: {topic[:_MAX_CHARACTERS_SHOWN]}", assignment.guidance]
    if question != topic:
        lines.append(f"Your question: {question[:_MAX_CHARACTERS_SHOWN]}")
    return "\n".join(filter(None, lines))
